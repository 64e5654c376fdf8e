// What the host passes to the kernels that step massless particles. They are always the embedded
// ones, so this is no part of the contract for users' kernel files.
#pragma once

#include "cuda/loop_contract.hpp"

namespace kyoho::massless {

inline constexpr int threads = 128;
/// A depth is the level of a step plus one, and 0 stands for a row that the GPU does not have.
inline constexpr int depth_count = loop::tick_bits + 2;

/// The doubles of a particle, as it crosses the bus.
enum RecordWord {
  record_row,
  record_depth,
  record_radius,
  record_motion,  ///< x, y, z of the position, then of each derivative
};
constexpr int record_words(int order) { return record_motion + 3 * order; }

/// What the launches since the last `massless_report` have done.
struct Outcome {
  int listed;
  int left;                  ///< given back unstepped, in `records`
  int stepped[depth_count];  ///< by the depth of the next step
};

struct Swarm {
  int rows;
  unsigned char* depths;
  double* words;  ///< each from `record_radius` on, for all rows in turn
  int* due;       ///< the rows of a block in a cluster, in any order
  Outcome* outcome;

  // The rest of the memory is the host's.
  double* records;
  Outcome* report;
};

/// `massless_store` takes in `count` records. `massless_fetch` gives up each row in that record.
/// `massless_report` moves the outcome to the host.
struct MoveArguments {
  Swarm swarm;
  int count;
};

/// The particles that are to go back: those that are this deep, and those outside the sphere, if it
/// has a radius.
struct Recall {
  int least_depth;
  double centre[3];
  double radius2;
};

struct RecallArguments {
  Swarm swarm;
  Recall recall;
};

/// Ten stars and the nine pairs that they may form.
inline constexpr int most_branches = 19;

struct StarBranch {
  double wobble;
  double radius;
  double acceleration[3];
};

/// A particle that is far enough and slow enough feels only the mean shape: a quarter of the pull
/// at each end of two axes.
struct PairBranch {
  double least_r2;
  double frequency;
  double apocentre;
  double noise;  ///< over the square of apocentre / r²
  double axes[2][3];
};

/// A star or a pair, relative to the group's centre. The branches inside a pair follow it.
struct GroupBranch {
  double motion[12];
  double pull;
  int inner;  ///< how many branches it has inside; 0 for a star
  union {
    StarBranch star;
    PairBranch pair;
  };
};

/// One block step around a few-body group.
struct FewBodyStep {
  double max_step;
  double eta;
  double total_pull;
  double least_radians;  ///< of a pair's orbit while a particle passes, for the mean shape
  double shallow;        ///< a passage of this depth or more is left to the host
  int coarsest_level;    ///< that is due
  int finest_level;      ///< a step that asks for a shorter one after it is left to the host
  int collides;
  int branch_count;
  double centre[12];
  GroupBranch branches[most_branches];
};

struct FewBodyArguments {
  Swarm swarm;
  FewBodyStep step;
};

static_assert(sizeof(FewBodyArguments) <= 4096, "a launch carries no more");

/// The doubles of a source that the host has predicted. One without pull only keeps particles away.
enum PointWord { point_pull, point_span2, point_radius, point_motion };
constexpr int point_words(int order) { return point_motion + KYOHO_MOTION_SIZE(order); }

/// One block step among point masses and built-in fields.
struct ClusterStep {
  loop::Rules rules;
  loop::Word clock;
  int coarsest_level;
  int due_count;
  double shallow;          ///< as for a few bodies, or 0 for no limit
  double least_energy;     ///< with which a passage's depth is reckoned
  double satellite_share;  ///< of a star's close distance, inside which the host takes the step
  double farthest;         ///< the greatest coordinate that suits the arithmetic

  /// The sources are the stars of a device loop, if there is one, and then the host's points.
  loop::Word* stars;
  int slots_per_worker;
  int star_count;
  int point_count;
};

/// `massless_predict` predicts the sources and lists the due rows. `massless_among` then steps a
/// run of that list.
struct ClusterArguments {
  Swarm swarm;
  ClusterStep step;
  const double* points;
  loop::Cell* sources;  ///< the first cell of each, then the second, and so on
  int first;
  int count;
  int lane_bits;  ///< a team has 2 to this power of lanes, and no fewer than it has particles
};

/// More would take so many registers that too few warps fit.
constexpr int particles_per_team(bool is_double) { return is_double ? 1 : 2; }

/// No variant's source is larger.
constexpr int most_source_cells(int order) { return (point_words(order) + 1) / 2; }

}  // namespace kyoho::massless
