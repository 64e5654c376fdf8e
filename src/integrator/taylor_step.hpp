#pragma once

#include <vector>

#include "integrator/group.hpp"

namespace kyoho {

/// Expands the motion of a group's members as Taylor series in time.
///
/// Such a step needs no history, serves any masses, and gives the members at every time inside it
/// to full accuracy. So other particles can feel them whenever they like, and nothing has to land
/// on a block time.
class TaylorStep {
 public:
  /// Sets the series of a settled group of two or more, and returns how long they hold.
  double expand(Group& group, const Surroundings& around, double tolerance);

 private:
  /// Two members, or a member and a perturber.
  struct Pair {
    int first;
    int second;
    int terms;       ///< of its force; a weak perturber needs few
    std::size_t at;  ///< in `terms_`
  };
  struct Term {
    Vec3 separation;
    double square;
    double inverse_cube;
  };

  void list_pairs(const Group& group, const Surroundings& around, double tolerance, int terms);
  Vec3 force_term(const Pair& pair, int k);

  std::vector<Pair> inner_;
  std::vector<Pair> outer_;
  std::vector<int> derivatives_;  ///< for each perturber, the entries of its motion that are used
  std::vector<Term> terms_;
  std::vector<Vec3> accelerations_;
  double longest_ = 0;  ///< the step that the perturbers among the members allow
  double unit_ = 0;
};

}  // namespace kyoho
