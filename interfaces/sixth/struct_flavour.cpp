// The 6th-order interface of libsapporo, which is that of Yebisu.
#include <algorithm>
#include <array>
#include <vector>

#include "legacy/arguments.hpp"
#include "legacy/guard.hpp"
#include "legacy/read_back.hpp"
#include "sapporo_yebisu.h"
#include "sixth/sixth_system.hpp"

static_assert(sizeof(predictor) == 96 && sizeof(Force) == 88);

namespace {

namespace legacy = kyoho::legacy;
namespace sixth = kyoho::sixth;

// The structs of one call as the arrays that the core takes.
class CallArrays {
 public:
  kyoho::Targets gather(int count, const predictor* in, bool target_eps2) {
    for (auto& vectors : motion_) vectors.resize(count);
    for (auto* scalars : {&eps2_, &potential_, &nearest_r2_}) scalars->resize(count);
    for (auto* numbers : {&ids_, &nearest_address_}) numbers->resize(count);
    for (int i = 0; i < count; ++i) {
      motion_[0][i] = legacy::vector_at(in[i].x, "x");
      motion_[1][i] = legacy::vector_at(in[i].v, "v");
      motion_[2][i] = legacy::vector_at(in[i].a, "a");
      eps2_[i] = target_eps2 ? in[i].eps2 : 0;
      // No source has a negative id, so anything that is not an id is a probe point.
      ids_[i] = in[i].id >= 0 && in[i].id <= INT32_MAX ? static_cast<int>(in[i].id) : -1;
    }
    kyoho::Targets targets;
    targets.count = count;
    targets.id = ids_.data();
    targets.position = flat(0);
    targets.velocity = flat(1);
    targets.acceleration = flat(2);
    targets.eps2_each = eps2_.data();
    return targets;
  }

  /// The core has copied the targets by then, so the results take their place.
  kyoho::Forces outputs() {
    return {flat(0),
            flat(1),
            flat(2),
            nullptr,
            potential_.data(),
            ids_.data(),
            nearest_r2_.data(),
            nearest_address_.data()};
  }

  void scatter(Force* out, bool source_eps2) const {
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      legacy::hand_back(motion_[0][i], out[i].acc);
      legacy::hand_back(motion_[1][i], out[i].jerk);
      legacy::hand_back(motion_[2][i], out[i].snap);
      out[i].phi = potential_[i];
      out[i].nnb_id = ids_[i];
      const int address = nearest_address_[i];
      const double eps2 =
          source_eps2 && address >= 0 ? sixth::gravity().stored(address)->eps2 : eps2_[i];
      out[i].nnb_r2 =
          static_cast<float>(std::min<double>(sixth::softened_r2(nearest_r2_[i], eps2), FLT_MAX));
    }
  }

 private:
  double* flat(int derivative) { return reinterpret_cast<double*>(motion_[derivative].data()); }

  std::array<std::vector<kyoho::Vec3>, 3> motion_;
  std::vector<double> eps2_;
  std::vector<double> potential_;
  std::vector<double> nearest_r2_;
  std::vector<std::int32_t> ids_;
  std::vector<std::int32_t> nearest_address_;
};

void calculate(const char* call, int ni, const predictor* in, Force* out, int nj,
               bool source_eps2) {
  const int status = legacy::guarded(call, [&] {
    const kyoho::Request request = sixth::request_for(nj, source_eps2);
    if (legacy::target_count(&ni) == 0) return;
    legacy::needed(out, "out");
    auto& arrays = legacy::lasting<CallArrays>();
    sixth::gravity().start(arrays.gather(ni, legacy::needed(in, "in"), !source_eps2), request);
    sixth::gravity().finish(arrays.outputs());
    arrays.scatter(out, source_eps2);
  });
  if (status != 0 && out != nullptr && ni <= kyoho::max_targets) {
    std::fill_n(out, ni, Force{{NAN, NAN, NAN}, {NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN, -1, NAN});
  }
}

}  // namespace

KYOHO_LEGACY void initialize(int /*capacity_hint*/) {
  legacy::guarded("initialize", sixth::gravity);
}

KYOHO_LEGACY void set_jp_2(int addr, double x[3], double v[3], double a[3], double jerk[3],
                           double snap[3], double crackle[3], double m, double t, int id,
                           double eps2) {
  legacy::guarded("set_jp_2", [&] {
    if (id < 0) {
      sixth::gravity().remove(addr);
    } else {
      sixth::store(addr, x, v, a, jerk, snap, crackle, m, t, id, eps2);
    }
  });
}

KYOHO_LEGACY void pick_up_predictor_2(int addr, predictor* out) {
  kyoho::Source source;
  const int status = legacy::guarded("pick_up_predictor_2", [&] {
    legacy::needed(out, "out");
    const kyoho::Source empty_slot{-1};
    source = sixth::gravity()
                 .predicted(legacy::within(&addr, "addr", 0, kyoho::max_sources - 1))
                 .value_or(empty_slot);
  });
  if (out == nullptr) return;
  if (status != 0) source = legacy::spoiled_source();
  legacy::hand_back(source.position, out->x);
  legacy::hand_back(source.velocity, out->v);
  legacy::hand_back(source.acceleration, out->a);
  out->mass = source.mass;
  out->id = source.id;
  out->eps2 = source.eps2;
}

KYOHO_LEGACY void calc_force_on_predictors(int ni, predictor* in, Force* out, int nj) {
  calculate("calc_force_on_predictors", ni, in, out, nj, false);
}

KYOHO_LEGACY void calc_force_on_predictors_epsj(int ni, predictor* in, Force* out, int nj) {
  calculate("calc_force_on_predictors_epsj", ni, in, out, nj, true);
}
