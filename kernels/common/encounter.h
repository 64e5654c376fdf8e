/* The tests for close encounters. The including code defines KYOHO_FUNCTION and `wide`, as for
   corrector.h. A pull is G times a mass. */

#include "logic.h"

/* Two bodies with this total pull form a group inside this distance: that at which they deflect
   each other strongly, within bounds. */
KYOHO_FUNCTION double kyoho_close_distance(double pull, double per_pull, double least,
                                           double most) {
  const double deflecting = pull * per_pull < most ? pull * per_pull : most;
  return deflecting < least ? least : deflecting;
}

/* Whether two bodies this far apart could be a hard pair. `per_pull` is one over the squared speed
   that balances the system's gravity. */
KYOHO_FUNCTION KYOHO_BOOL kyoho_is_hard_pair(wide r2, wide pull, double per_pull) {
  return r2 < (pull * per_pull) * (pull * per_pull);
}

/* Whether a star perturbs a group, given Groups::perturbing_volume. A light star hardly does, but
   it must still feel the members. */
KYOHO_FUNCTION bool kyoho_perturbs(double r2, double volume, double pull, double typical_pull) {
  return r2 * sqrt(r2) < volume * (pull < typical_pull ? typical_pull : pull);
}
