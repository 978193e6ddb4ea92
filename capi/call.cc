#include "capi/call.h"

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <new>
#include <stdexcept>

#include "base/arithmetic.h"
#include "base/error.h"
#include "capi/options/table_options.h"
#include "evaluate/rule_on_table.h"

namespace scorequant::capi {
namespace {

static_assert(static_cast<int32_t>(Status::kInternalError) ==
              SQ_INTERNAL_ERROR);
static_assert(sizeof(SharedFailure::message) == sizeof(sq_error::message));
static_assert(kMaxColumns == SQ_MAX_COLUMNS && kMaxBins == SQ_MAX_BINS);

const sq_options& OptionsOf(const Scope& scope) {
  static const sq_options defaults;
  return scope.options != nullptr ? *scope.options : defaults;
}

const sq_table* TableOf(const Scope& scope) {
  return scope.table.value_or(nullptr);
}

Ranks* RanksOf(const Scope& scope) {
  Ranks* ranks = nullptr;
  if (TableOf(scope) != nullptr) ranks = TableOf(scope)->ranks.get();
  const bool table_is_null = scope.table && TableOf(scope) == nullptr;
  if (scope.ranks_of_options || table_is_null) {
    ranks = OptionsOf(scope).ranks.get();
  }
  return ranks != nullptr && ranks->distributed() ? ranks : nullptr;
}

Callbacks CallbacksOf(const sq_options& options) {
  Callbacks callbacks;
  if (options.progress != nullptr) {
    callbacks.progress = [&options](const char* stage, double fraction) {
      return options.progress(stage, fraction, options.progress_data) != 0;
    };
  }
  if (options.log != nullptr) {
    callbacks.log = [&options](LogLevel level, const std::string& message) {
      options.log(static_cast<int32_t>(level), message.c_str(),
                  options.log_data);
    };
    if (options.String("log_level") == "debug") {
      callbacks.log_level = LogLevel::kDebug;
    }
  }
  return callbacks;
}

// The core computes with infinities and NaNs, and a rule is defined to the bit,
// so a host's traps, rounding mode and flush-to-zero are set aside for a call.
// Threads inherit this.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&host_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultArithmetic() { std::fesetenv(&host_); }

 private:
  std::fenv_t host_{};
};

// Cuts a long message between characters.
sq_error MakeError(Status status, std::string_view message) noexcept {
  sq_error error{static_cast<int32_t>(status), {}};
  size_t length = std::min(message.size(), sizeof error.message - 1);
  while (length > 0 && length < message.size() &&
         (message[length] & 0xc0) == 0x80) {
    --length;
  }
  std::memcpy(error.message, message.data(), length);
  return error;
}

// Describes the exception in flight.
sq_error Translate(int32_t index_base, int64_t row_offset) noexcept {
  try {
    try {
      throw;
    } catch (const Error& failure) {
      return MakeError(
          failure.status(),
          ResolveIndices(failure.what(), index_base + row_offset, index_base));
    }
  } catch (const std::bad_alloc&) {
    return MakeError(Status::kOutOfMemory, "out of memory");
  } catch (const std::length_error&) {
    return MakeError(Status::kOutOfMemory, "out of memory: a size overflows");
  } catch (const std::exception& failure) {
    return MakeError(Status::kInternalError, failure.what());
  } catch (...) {
    return MakeError(Status::kInternalError, "an unknown exception");
  }
}

}  // namespace

Call::Call(const Scope& scope, int32_t index_base, Ranks* ranks)
    : options_(OptionsOf(scope)),
      index_base_(index_base),
      monitor_(CallbacksOf(options_)),
      context_(static_cast<int>(options_.Int("threads")), monitor_, ranks) {
  for (const Rule* own : scope.rules) {
    if (own != nullptr) rules_.push_back(own);
  }
  if (rules_.empty()) {
    for (const auto& added : options_.rules) rules_.push_back(added.get());
  }
  if (const sq_table* given = TableOf(scope)) {
    CheckTableOptions(options_, given->table.description(),
                      given->classes_fingerprint);
    table_ = rules_.empty() ? given->table
                            : given->table.CompletedBy(rule()->description);
  }
  if (ranks != nullptr) {
    ranks->RequireSame(options_.SharedFingerprint(), "the options");
  }
  monitor_.Poll();
}

const Table& Call::table() const {
  if (!table_) FailOnNull("table");
  return *table_;
}

void Call::RequireWeights() const {
  if (options_.Int("unweighted") == 1) return;
  for (const Rule* own : rules_) RequireWeightsLike(*own, table());
}

Labels Call::ReadLabels(const int32_t* labels, int64_t n_labels, int32_t n_bins,
                        const char* what) {
  if (n_labels != table().rows()) {
    Fail(Status::kInvalidArgument, what, " has ", Counted(n_labels, "value"),
         " for a table of ", Counted(table().rows(), "row"));
  }
  RequireWeights();
  context_.ranks().RequireSame(n_bins, "the number of bins");
  return {InputArray(labels, n_labels, what), n_bins, index_base_};
}

void Call::RequireMeasurableRules() const {
  for (const Rule* own : rules_) {
    RequireMeasurable(*own, options_.Has("outside_information"));
  }
}

void Call::CheckLevel(double level) {
  if (std::isnan(level) || level <= 0 || level >= 1) {
    Fail(Status::kInvalidArgument,
         "level must lie strictly between 0 and 1, as 0.95 does, but is ",
         level);
  }
  context_.ranks().RequireSame(std::bit_cast<uint64_t>(level), "the level");
}

StatedCriterion Call::ReadStatedCriterion() const {
  std::optional<CriterionKind> kind;
  if (options_.Has("criterion"))
    kind = options_.Choice<CriterionKind>("criterion");
  return {kind,
          options_.Selection("interest", table().description().column_names,
                             table().columns(), index_base_),
          options_.Doubles("outside_information"),
          options_.Strings("outside_names"), rules_};
}

Criterion Call::ReadCriterion() const {
  RequireMeasurableRules();
  return ReadStatedCriterion().For(table());
}

ClassSources Call::ClassSourcesOf(const Description& description) const {
  return {description,
          [&] { return ReadClassSizes(options_, description, index_base_); },
          rule()};
}

int32_t RunGuarded(sq_error* error, const Scope& scope,
                   void (*invoke)(const void* body, Call& call),
                   const void* body) noexcept {
  const DefaultArithmetic arithmetic;
  const sq_options& options = OptionsOf(scope);
  const auto index_base = static_cast<int32_t>(
      options.IntIfSet("index_base")
          .value_or(TableOf(scope) != nullptr ? TableOf(scope)->index_base
                                              : scope.index_base));
  Ranks* const ranks = RanksOf(scope);
  sq_error outcome{};
  try {
    Call call(scope, index_base, scope.only_fails ? nullptr : ranks);
    const ArithmeticScope common(CommonArithmetic(call.context().ranks()));
    invoke(body, call);
    if (ranks != nullptr) ranks->Finish();
  } catch (const SharedFailure& shared) {
    outcome = MakeError(shared.status, shared.what());
  } catch (...) {
    outcome = Translate(index_base, options.Int("row_offset"));
    if (ranks != nullptr) {
      const SharedFailure shared =
          ranks->Share(static_cast<Status>(outcome.status), outcome.message);
      outcome = MakeError(shared.status, shared.what());
    }
  }
  if (error != nullptr) *error = outcome;
  return outcome.status;
}

}  // namespace scorequant::capi
