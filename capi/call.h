// The one guard around every exported function. It turns exceptions into
// statuses, and makes all ranks of a collective call return the same one.

#ifndef SCOREQUANT_CAPI_CALL_H_
#define SCOREQUANT_CAPI_CALL_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "base/context.h"
#include "capi/arguments.h"
#include "capi/handles.h"
#include "capi/options/option_values.h"
#include "capi/reports/report.h"
#include "evaluate/class_model.h"
#include "evaluate/stated_criterion.h"
#include "scorequant.h"
#include "table/labels.h"

namespace scorequant::capi {

// What a call works on. Any part may be left out.
struct Scope {
  const sq_options* options = nullptr;
  // Lends the call its ranks and its index_base. If the caller gave NULL, the
  // ranks of the options hear of it.
  std::optional<const sq_table*> table = std::nullopt;
  // What another handle remembers, for a call without a table.
  int32_t index_base = 0;
  // For a call that makes a table, or has none.
  bool ranks_of_options = false;
  // The call's own rules, in place of those of the options.
  std::array<const Rule*, 2> rules = {};
  // For a call that only tells the others of a failure, whatever their options.
  bool only_fails = false;
};

// For a local call on a rule, a transform or sums, which may be NULL.
template <typename Handle>
Scope ScopeOf(const Handle* handle, const sq_options* options = nullptr) {
  return {.options = options,
          .index_base = handle != nullptr ? handle->index_base : 0};
}

// For a call that takes a table and one or two rules, any of which may be NULL.
inline Scope RulesOnTable(const sq_options* options, const sq_table* table,
                          const sq_rule* a, const sq_rule* b = nullptr) {
  return {.options = options,
          .table = table,
          .rules = {a != nullptr ? &a->rule : nullptr,
                    b != nullptr ? &b->rule : nullptr}};
}

class Call {
 public:
  Call(const Scope& scope, int32_t index_base, Ranks* ranks);

  const sq_options& options() const { return options_; }
  Context& context() { return context_; }
  int32_t index_base() const { return index_base_; }
  sq_report NewReport() const { return sq_report(index_base_); }

  // The rules that gave the call's labels. The first supplies its defaults.
  const std::vector<const Rule*>& rules() const { return rules_; }
  const Rule* rule() const { return rules_.empty() ? nullptr : rules_[0]; }

  // The scope's table, completed by what that rule knows. Fails if it is NULL.
  const Table& table() const;

  // Checked labels for that table.
  Labels ReadLabels(const int32_t* labels, int64_t n_labels, int32_t n_bins,
                    const char* what = "labels");

  // Fails if a rule had weights, and the table's may have been forgotten.
  void RequireWeights() const;

  // Fails unless every rule has a retention that can be measured.
  void RequireMeasurableRules() const;

  // Fails unless it is in (0, 1) and the same on every rank.
  void CheckLevel(double level);

  // The options of the topic `criterion`, for the scope's table.
  StatedCriterion ReadStatedCriterion() const;
  Criterion ReadCriterion() const;

  // Where to look for the model of these rows' classes.
  ClassSources ClassSourcesOf(const Description& description) const;

 private:
  const sq_options& options_;
  std::vector<const Rule*> rules_;
  std::optional<Table> table_;
  int32_t index_base_;
  Monitor monitor_;
  Context context_;
};

int32_t RunGuarded(sq_error* error, const Scope& scope,
                   void (*invoke)(const void* body, Call& call),
                   const void* body) noexcept;

// Runs body(call).
template <typename Body>
int32_t Run(sq_error* error, const Scope& scope, const Body& body) noexcept {
  return RunGuarded(
      error, scope,
      [](const void* erased, Call& call) {
        (*static_cast<const Body*>(erased))(call);
      },
      &body);
}

// Hands the caller what body(call) returns, once every rank has succeeded.
template <typename Handle, typename Body>
int32_t Create(Handle** out, sq_error* error, const Scope& scope,
               const Body& body) noexcept {
  std::unique_ptr<Handle> made;
  const int32_t status = Run(error, scope, [&](Call& call) {
    Require(out, "out");
    made = std::make_unique<Handle>(body(call));
    if constexpr (std::is_same_v<Handle, sq_report>) {
      AgreeOnReport(call.context().ranks(), *made);
    }
  });
  if (out != nullptr) *out = status == SQ_OK ? made.release() : nullptr;
  return status;
}

}  // namespace scorequant::capi

#endif  // SCOREQUANT_CAPI_CALL_H_
