/* The step criterion of Nitadori and Makino at order p: share (A_1 / A_(p-2))^(1/(p-3)), where
   A_k^2 = |a^(k-1)| |a^(k+1)| + |a^(k)|^2. Steps change by factors of two, so it is only ever
   compared with them, in a power that needs no root.

   Included after corrector.h and kyoho/kernel_contract.h, on the terms of corrector.h. */

#include "logic.h"

#ifndef KYOHO_COLLIDED
/* In place of a number of halvings: more than any step allows. */
#define KYOHO_COLLIDED 64
#endif

struct kyoho_step_rule {
  wide share;       /* the step as a share of a particle's time scale */
  wide share_power; /* share^(2 (p - 3)) */
  wide total_pull;  /* G times the total mass */
  wide force_rounding;
  wide position_rounding;
};

KYOHO_FUNCTION struct kyoho_step_rule kyoho_make_step_rule(wide eta, int precision,
                                                           double total_pull) {
  struct kyoho_step_rule rule = {KYOHO_ORDER == 4 ? sqrt(eta) : eta, 1, total_pull, 0x1p-50,
                                 0x1p-51};
  for (int k = 0; k < 2 * (KYOHO_ORDER - 3); ++k) rule.share_power *= rule.share;
  if (precision != KYOHO_DOUBLE) rule.force_rounding = 0x1p-22;
  if (precision == KYOHO_DOUBLE_SINGLE) rule.position_rounding = 0x1p-46;
  if (precision == KYOHO_SINGLE) rule.position_rounding = 0x1p-23;
  return rule;
}

/* For a hard pair, whose errors add up over its orbits and are of its energy, which may be many kT.
 */
KYOHO_FUNCTION double kyoho_strict_eta(double eta) { return eta * (KYOHO_ORDER == 4 ? 0.25 : 0.7); }

KYOHO_FUNCTION wide kyoho_squared(const wide* v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

/* A galaxy's smooth pull would pass for a slow change of the force, and lengthen the steps inside a
   cluster. So the criterion counts the stars' part of the acceleration, but never less than a
   twentieth of the whole. */
KYOHO_FUNCTION void kyoho_discount_field(wide* acceleration, const wide* field) {
  const wide stars[3] = {acceleration[0] - field[0], acceleration[1] - field[1],
                         acceleration[2] - field[2]};
  const wide share =
      fmin(fmax(sqrt(kyoho_squared(stars) / kyoho_squared(acceleration)), 0.05), 1.0);
  for (int axis = 0; axis < 3; ++axis) acceleration[axis] *= share;
}

/* A lower bound on the sum of the pair forces' lengths, which no symmetry cancels. `pull` is G
   times the particle's own mass. */
KYOHO_FUNCTION wide kyoho_force_scale(const struct kyoho_step_rule* rule, const wide* acceleration,
                                      wide pull, wide potential) {
  const wide others = rule->total_pull - pull;
  const wide net = sqrt(kyoho_squared(acceleration));
  const wide least = KYOHO_SELECT(others > 0, potential * potential / others, 0);
  return KYOHO_SELECT(net < least, least, net);
}

/* A_k^2, times h^2k. */
KYOHO_FUNCTION wide kyoho_a_squared(const wide* taylor, int k) {
  return kyoho_factorial(k - 1) * kyoho_factorial(k + 1) *
             sqrt(kyoho_squared(taylor + 3 * (k - 1)) * kyoho_squared(taylor + 3 * (k + 1))) +
         kyoho_factorial(k) * kyoho_factorial(k) * kyoho_squared(taylor + 3 * k);
}

/* Whether the steps are long enough for this relative error in the force to do no harm. Above 4th
   order none are, as the criterion then sinks faster than the step. */
KYOHO_FUNCTION KYOHO_BOOL kyoho_is_coarse(const struct kyoho_step_rule* rule, wide rounding) {
  if (KYOHO_ORDER != 4) return false;
  return rule->share * rule->share * rule->share > 1024 * rounding;
}

/* If rounding explains the highest term, the criterion asks for ever shorter steps, as each makes
   the false derivatives larger. The step then follows `low`: what the force call gave of A_1^2. */
KYOHO_FUNCTION KYOHO_INT kyoho_allow_for_rounding(const struct kyoho_step_rule* rule,
                                                  KYOHO_INT wanted, wide low, wide highest,
                                                  const wide* motion, wide pull, wide potential,
                                                  wide nearest_r2, wide noise) {
  /* What an error in the force is multiplied by in the highest term. */
  const double gain = kyoho_factorial(KYOHO_ORDER - 2) /
                      (kyoho_factorial(KYOHO_ORDER / 2 - 1) * kyoho_factorial(KYOHO_ORDER / 2 - 1));
  const double margin = 16; /* from the usual rounding to the worst */
  const wide scale = kyoho_force_scale(rule, motion + 6, pull, potential);
  /* Beside a light neighbour, the potential is that of heavier bodies far away. */
  const KYOHO_BOOL is_unknown = nearest_r2 < 0;
  const wide gradient = KYOHO_SELECT(is_unknown, scale * scale, scale) /
                        KYOHO_SELECT(is_unknown, fabs(potential), sqrt(nearest_r2));
  wide rounding = rule->force_rounding * scale +
                  rule->position_rounding * gradient * sqrt(kyoho_squared(motion));
  /* Two particles too close for the arithmetic to tell apart have collided. */
  const KYOHO_BOOL has_collided = margin * rounding > scale;
  rounding += noise;
  const KYOHO_BOOL is_coarse = kyoho_is_coarse(rule, rounding / sqrt(kyoho_squared(motion + 6)));
  const wide explained = gain * gain * rounding * rounding;
  const wide reach = rule->share * rule->share * scale * scale;
  const KYOHO_BOOL may_double = KYOHO_AND(highest < explained, reach >= 4 * low);
  const KYOHO_BOOL may_stay = KYOHO_AND(highest < margin * margin * explained, reach >= low);
  const KYOHO_INT allowed = KYOHO_SELECT(may_double, -1, KYOHO_SELECT(may_stay, 0, wanted));
  return KYOHO_SELECT(has_collided, KYOHO_COLLIDED, KYOHO_SELECT(is_coarse, wanted, allowed));
}

/* How many times to halve the step just taken, or -1 to double it. `taylor` is from
   kyoho_interpolate, and `motion` is at the step's end. `nearest_r2` is the softened distance
   squared of the nearest source, or negative if that is not known. `noise` is any error in the
   acceleration beside rounding. */
KYOHO_FUNCTION KYOHO_INT kyoho_halvings(const struct kyoho_step_rule* rule, const wide* taylor,
                                        const wide* motion, wide pull, wide potential,
                                        wide nearest_r2, wide noise) {
  const double per_doubling = 1 << (2 * (KYOHO_ORDER - 3));
  const wide low = kyoho_a_squared(taylor, 1);
  const wide allowed = rule->share_power * low;
  const wide high = kyoho_a_squared(taylor, KYOHO_ORDER - 2);
  const KYOHO_INT wanted = KYOHO_SELECT(allowed < high * per_doubling, 1, 0) +
                           KYOHO_SELECT(allowed < high, 1, 0) +
                           KYOHO_SELECT(allowed * per_doubling < high, 1, 0) +
                           KYOHO_SELECT(allowed * (per_doubling * per_doubling) < high, 1, 0) - 1;
  const KYOHO_BOOL is_coarse = kyoho_is_coarse(rule, rule->force_rounding);
  const KYOHO_BOOL is_sure = wanted < KYOHO_SELECT(is_coarse, 1, 0);
  if (KYOHO_ALL(is_sure)) return wanted;
  const KYOHO_INT with_rounding = kyoho_allow_for_rounding(
      rule, wanted, KYOHO_ORDER == 4 ? kyoho_squared(taylor + 3) : low,
      kyoho_squared(taylor + 3 * (KYOHO_ORDER - 1)), motion, pull, potential, nearest_r2, noise);
  return KYOHO_SELECT(is_sure, wanted, with_rounding);
}
