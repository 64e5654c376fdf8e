// The kernels for massless particles at order KYOHO_ONLY_ORDER.

#include "cuda/massless_cluster.cuh"
#include "cuda/massless_few_bodies.cuh"

#define KYOHO_JOINED(name, order, precision) kyoho_massless_##name##_##order##_##precision
#define KYOHO_NAMED(name, order, precision) KYOHO_JOINED(name, order, precision)
#define KYOHO_MASSLESS_ENTRY(name, precision, Arguments, blocks_per_multi, call)           \
  extern "C" __global__ void __launch_bounds__(kyoho::massless::threads, blocks_per_multi) \
      KYOHO_NAMED(name, KYOHO_ONLY_ORDER,                                                  \
                  precision)(const __grid_constant__ kyoho::massless::Arguments in) {      \
    kyoho::massless::call;                                                                 \
  }

KYOHO_MASSLESS_ENTRY(store, 2, MoveArguments, 1, store_rows(in.swarm, in.count))
KYOHO_MASSLESS_ENTRY(fetch, 2, MoveArguments, 1, fetch_rows(in.swarm))
KYOHO_MASSLESS_ENTRY(report, 2, MoveArguments, 1, report_outcome(in.swarm))
KYOHO_MASSLESS_ENTRY(recall, 2, RecallArguments, 1, recall_rows(in.swarm, in.recall))
KYOHO_MASSLESS_ENTRY(around, 2, FewBodyArguments, 1, step_around_group(in.swarm, in.step))
KYOHO_MASSLESS_ENTRY(predict, 2, ClusterArguments, 1, predict_and_list<2>(in))
KYOHO_MASSLESS_ENTRY(among, 2, ClusterArguments, KYOHO_ONLY_ORDER == 4 ? 4 : 1,
                     step_among_points<2>(in))
#if KYOHO_ONLY_ORDER < 8
KYOHO_MASSLESS_ENTRY(predict, 1, ClusterArguments, 1, predict_and_list<1>(in))
KYOHO_MASSLESS_ENTRY(among, 1, ClusterArguments, KYOHO_ONLY_ORDER == 4 ? 4 : 1,
                     step_among_points<1>(in))
#endif
