// A second workspace, of independent simulation, that judges mergings.

#ifndef SCOREQUANT_REBIN_VALIDATION_H_
#define SCOREQUANT_REBIN_VALIDATION_H_

#include <string>
#include <vector>

#include "rebin/joint_fit.h"
#include "rebin/workspace.h"

namespace scorequant::rebin {

// With its blocks in the order of the channels of `workspace`. Its measurement
// is the one of that name, or its only one. Fails unless the two workspaces
// have the same channels and numbers of bins.
JointFit ValidationFit(const Workspace& validation, const Workspace& workspace,
                       const std::string& measurement,
                       const std::vector<std::string>& interest,
                       Monitor& monitor);

// Its text, with the merging of the channels of `workspace`, which
// ValidationFit has paired with its own.
std::string MergedLike(const Workspace& validation, const Workspace& workspace,
                       const Merging& merging);

inline constexpr const char* kValidationRole = "the validation workspace";

// Runs `body`, and says in any error which workspace it is about.
auto About(const char* role, const auto& body) {
  try {
    return body();
  } catch (const Error& error) {
    if (error.status() == Status::kCancelled) throw;
    Fail(error.status(), role, ": ", error.what());
  }
}

}  // namespace scorequant::rebin

#endif  // SCOREQUANT_REBIN_VALIDATION_H_
