#pragma once

#include <string>

#include "cuda/massless_contract.hpp"
#include "kyoho/options.hpp"

namespace kyoho {

/// A GPU that holds massless particles and takes their block steps. Its calls throw `Error`.
class MasslessDevice {
 public:
  virtual ~MasslessDevice() = default;

  /// As in a list of devices.
  [[nodiscard]] virtual std::string name() const = 0;
  /// Room for a record of each row, through which particles come and go.
  virtual double* records() = 0;
  /// Makes room for the points of a step in a cluster.
  virtual double* points(int count) = 0;

  /// These take in the first `stored` records, and then take the step. The particles that they
  /// leave to the host are in the first records, in any order.
  virtual massless::Outcome step(int stored, const massless::FewBodyStep& step) = 0;
  virtual massless::Outcome step(int stored, const massless::ClusterStep& step,
                                 Precision arithmetic) = 0;
  /// Leaves particles in the same way, and returns their number.
  virtual int recall(const massless::Recall& recall) = 0;
  /// Gives up all its particles, each in the record of its row.
  virtual void fetch() = 0;
};

}  // namespace kyoho
