#include "hardening/calls.h"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "rebin/small_workspace.h"

namespace scorequant::test {
namespace {

constexpr int kRows = Inputs::kRows;
constexpr int kBins = Inputs::kBins;

// Marks a pointer that the header allows to be NULL.
template <typename T>
struct MayBeNull {
  T* pointer;
};
template <typename T>
MayBeNull<T> Optional(T* pointer) {
  return {pointer};
}
template <typename T, void (*kDestroy)(T*)>
MayBeNull<T> Optional(const api::Handle<T, kDestroy>& handle) {
  return {handle};
}

// Plain pointers and numbers, so that a call allocates nothing of its own.
template <typename T, void (*kDestroy)(T*)>
T* Plain(const api::Handle<T, kDestroy>& handle) {
  return handle;
}
template <typename T>
T* Plain(MayBeNull<T> argument) {
  return argument.pointer;
}
template <typename T>
requires std::is_scalar_v<T> T Plain(T argument) { return argument; }

template <typename T>
constexpr bool kOptional = false;
template <typename T>
constexpr bool kOptional<MayBeNull<T>> = true;

template <typename Function, size_t... kPosition, typename... Arguments>
auto Bind(Function function, std::index_sequence<kPosition...> /*positions*/,
          Arguments... arguments) {
  return [=](int null_position, sq_error* error) {
    return function(null_position == kPosition ? Arguments() : arguments...,
                    error);
  };
}

template <typename Function, typename... Arguments>
ApiCall Describe(const char* name, Function function,
                 const Arguments&... arguments) {
  ApiCall call{name,
               {},
               {},
               Bind(function, std::index_sequence_for<Arguments...>(),
                    Plain(arguments)...)};
  int position = 0;
  const auto note = [&call, &position](bool pointer, bool optional) {
    if (pointer) (optional ? call.optional : call.required).push_back(position);
    ++position;
  };
  (note(std::is_pointer_v<decltype(Plain(arguments))>, kOptional<Arguments>),
   ...);
  return call;
}

int32_t Proceed(const char* /*stage*/, double /*fraction*/, void* /*data*/) {
  return 0;
}

void Ignore(int32_t /*level*/, const char* /*message*/, void* /*data*/) {}

int32_t Echo(const void* send, void* receive, int64_t n_bytes, void* /*data*/) {
  std::memcpy(receive, send, n_bytes);
  return 0;
}

int32_t FirstColumns(const double* observations, int64_t n_rows,
                     int64_t n_columns, double* outputs, int64_t n_outputs,
                     void* /*data*/) {
  for (int64_t i = 0; i < n_rows; ++i) {
    std::copy_n(observations + i * n_columns, n_outputs,
                outputs + i * n_outputs);
  }
  return 0;
}

using Calls = std::vector<ApiCall>;
constexpr MayBeNull<void> kNoData = {nullptr};

#define ADD(function, ...) \
  calls.push_back(Describe(#function, function, __VA_ARGS__))

void AddOptionCalls(const Inputs& in, Outputs& out, Calls& calls) {
  const api::Options& options = out.changed_options;
  ADD(sq_build_info, &out.report);
  ADD(sq_option_list, &out.report);
  ADD(sq_options_create, &out.options);
  ADD(sq_options_copy, Optional(in.options), &out.options);
  ADD(sq_options_set_int, options, "seed", 1);
  ADD(sq_options_set_double, options, "gain_tolerance", 1e-9);
  ADD(sq_options_set_string, options, "description", in.names[0]);
  ADD(sq_options_set_ints, options, "interest", in.indices.data(), 1);
  ADD(sq_options_set_doubles, options, "priors", in.thirds.data(), 3);
  ADD(sq_options_set_strings, options, "column_names", in.names.data(), 2);
  ADD(sq_options_set_progress, options, Optional(Proceed), kNoData);
  ADD(sq_options_set_log, options, Optional(Ignore), kNoData);
  ADD(sq_options_set_ranks, options, 0, 2, &Echo, kNoData);
  ADD(sq_options_add_rule, options, in.rule);
  ADD(sq_match_names, in.names.data(), 2, in.names.data(), 2, 1,
      Optional(in.options), out.labels.data());
  ADD(sq_match_classes, in.names.data(), 2, Optional(in.profiled), &out.report);
}

void AddScoreCalls(const Inputs& in, Outputs& out, Calls& calls) {
  const auto options = Optional(in.options);
  const auto weights = Optional(in.sample.weights.data());
  const double* inputs = in.posteriors.data();
  double* filled = out.doubles.data();
  ADD(sq_table_create, inputs, kRows, 2, 3, 1, weights, options, &out.table);
  ADD(sq_table_create_float, in.floats.data(), kRows, 2, 3, 1,
      Optional(in.floats.data()), options, &out.table);
  ADD(sq_table_report, in.table, options, &out.report);
  ADD(sq_table_rows, in.table, filled, kRows, 2, 2, 1,
      Optional(out.weights.data()));
  ADD(sq_table_split, in.table, 0.5, options, &out.table, &out.second_table);
  ADD(sq_table_origin, in.side, out.rows.data(), kRows);
  ADD(sq_rule_labels, in.rule, in.table, options, out.labels.data(), kRows);
  ADD(sq_share_status, SQ_OK, "", Optional(in.table), options);
  for (const auto& [name, function] :
       {std::pair("sq_ratios_from_posteriors", &sq_ratios_from_posteriors),
        {"sq_mixture_scores_from_ratios", sq_mixture_scores_from_ratios},
        {"sq_intensity_scores_from_ratios", sq_intensity_scores_from_ratios}}) {
    calls.push_back(Describe(name, function, inputs, kRows, 3, 3, 1,
                             in.thirds.data(), options, filled, 3, 1));
  }
  ADD(sq_central_scores_from_posteriors, in.halves.data(), kRows, 2, 0, 1,
      in.halves.data(), in.ones.data(), options, filled, 1, 1);
  ADD(sq_ratio_closure, inputs, kRows, 3, 3, 1, weights, options, &out.report);
  ADD(sq_transform_create, 3, options, &out.transform);
  ADD(sq_transform_report, in.transform, &out.report);
  ADD(sq_transform_apply, in.transform, inputs, kRows, 3, 3, 1, options, filled,
      2, 1);
  ADD(sq_table_from_transform, in.transform, inputs, kRows, 3, 3, 1, weights,
      options, &out.table);
  ADD(sq_table_from_provider, in.transform, &FirstColumns, kNoData, inputs,
      kRows, 3, 3, 1, weights, options, &out.table);
  ADD(sq_table_transform, in.table, &out.transform);
  ADD(sq_quadrature, in.halves.data(), in.ones.data(), 2, 3,
      Optional(FirstColumns), kNoData, options, filled, 9, 2, 1,
      out.weights.data());
}

void AddFitCalls(const Inputs& in, Outputs& out, Calls& calls) {
  for (const api::Options& fit : in.fits) {
    ADD(sq_partition_create, in.table, kBins, Optional(fit), &out.partition);
  }
  // The scalar solver, plain and with floors.
  for (const int fit : {0, 3}) {
    ADD(sq_partition_create, in.scalar_table, kBins, Optional(in.fits[fit]),
        &out.partition);
  }
  ADD(sq_partition_labels, in.partition, out.labels.data(), kRows);
  ADD(sq_partition_report, in.partition, &out.report);
  ADD(sq_partition_rule, in.partition, &out.rule);
  ADD(sq_sweep, in.side, in.other_side, in.bin_counts.data(), 2, 0.9,
      Optional(in.fits[0]), &out.report);
}

void AddRuleCalls(const Inputs& in, Outputs& out, Calls& calls) {
  const auto options = Optional(in.options);
  ADD(sq_rule_predict, in.rule, in.sample.scores.data(), kRows, 2, 2, 1,
      options, out.labels.data());
  ADD(sq_rule_predict_float, in.rule, in.floats.data(), kRows, 2, 2, 1, options,
      out.labels.data());
  ADD(sq_rule_report, in.rule, &out.report);
  ADD(sq_rule_copy, in.rule, options, &out.rule);
  ADD(sq_rule_transform, in.rule, &out.transform);
  ADD(sq_rule_save, in.rule, out.path.c_str());
  ADD(sq_rule_load, in.rule_path.c_str(), &out.rule);
  ADD(sq_rule_to_json, in.rule, out.texts.data());
  ADD(sq_rule_from_json, in.rule_text.data(), std::ssize(in.rule_text),
      &out.rule);
  ADD(sq_rule_export, in.rule, "cut", &out.report);
  for (const auto& [text, rule, n_columns] : in.feature_rules) {
    ADD(sq_rule_from_json, text.data(), std::ssize(text), &out.rule);
    ADD(sq_rule_to_json, rule, out.texts.data());
    ADD(sq_rule_report, rule, &out.report);
    ADD(sq_rule_export, rule, "cut", &out.report);
    ADD(sq_rule_predict, rule, in.posteriors.data(), kRows, n_columns, 3, 1,
        Optional(in.design_options), out.labels.data());
  }
}

void AddEvaluationCalls(const Inputs& in, Outputs& out, Calls& calls) {
  const auto options = Optional(in.options);
  const auto profiled = Optional(in.profiled);
  const auto truth = Optional(in.table);
  const int32_t* labels = in.labels.data();
  sq_report** report = &out.report;
  ADD(sq_information_report, in.table, labels, kRows, kBins, profiled, report);
  ADD(sq_fractional_information_report, in.table, in.posteriors.data(), kRows,
      kBins, 3, 1, options, report);
  ADD(sq_efficient_scores, in.table, profiled, out.doubles.data(), kRows, 1, 1,
      1);
  ADD(sq_retention_ci, in.table, labels, kRows, kBins, 0.9, options, report);
  ADD(sq_labels_evaluate, in.table, labels, kRows, kBins, truth, 0.9, options,
      report);
  ADD(sq_rule_evaluate, in.rule, in.table, truth, 0.9, options, report);
  ADD(sq_labels_compare, in.table, labels, in.other_labels.data(), kRows, kBins,
      kBins, 0.9, options, report);
  ADD(sq_rule_compare, in.rule, in.rule, in.table, 0.9, options, report);
  ADD(sq_templates_report, in.table, labels, kRows, kBins, options, report);
  ADD(sq_certify_labels, in.table, labels, kRows, kBins, options, report);
  ADD(sq_certify_ceiling, in.table, kBins, profiled, report);
  ADD(sq_certify_optimum, in.small_table, kBins, Optional(in.fits[0]), report);

  ADD(sq_accumulator_create, kBins, Optional(in.rule), options,
      &out.accumulator);
  ADD(sq_accumulator_add, out.changed_accumulator, in.table, labels, kRows,
      MayBeNull<sq_table>{nullptr});
  ADD(sq_accumulator_merge, out.changed_accumulator, in.first_pass);
  ADD(sq_accumulator_rewind, out.changed_accumulator);
  ADD(sq_accumulator_information, in.first_pass, report);
  ADD(sq_accumulator_templates, in.first_pass, report);
  ADD(sq_accumulator_evaluate, in.second_pass, 0.9, report);
}

void AddDesignCalls(const Inputs& in, Outputs& out, Calls& calls) {
  const Sums& sums = out.changed_sums;
  const auto options = Optional(in.design_options);
  const int64_t n_bytes = std::ssize(in.sums_bytes);
  sq_analysis* analysis = out.changed_analysis;
  const sq_analysis* finished = in.analysis;
  ADD(sq_analysis_create, &out.analysis);
  ADD(sq_analysis_add, analysis, "sample");
  ADD(sq_analysis_set_strings, analysis, "sample.files", in.names.data(), 2);
  ADD(sq_analysis_set_doubles, analysis, "sample.where.kind", in.ones.data(),
      2);
  ADD(sq_analysis_report, finished, &out.report);
  ADD(sq_sums_create, finished, options, &out.sums);
  ADD(sq_sums_add, sums, "a", in.sample.scores.data(), kRows, 2, 2, 1,
      in.feature_names.data(), options);
  ADD(sq_sums_text_codes, in.text_sums, "a", "kind", in.feature_names.data(), 2,
      out.labels.data());
  ADD(sq_sums_add_histogram, sums, "varied", in.edges.data(), in.ones.data(),
      Optional(in.halves.data()), 2);
  ADD(sq_sums_merge, sums, in.sums);
  ADD(sq_sums_to_bytes, in.sums, Optional(out.bytes.data()), n_bytes,
      out.ints.data());
  ADD(sq_sums_merge_bytes, sums, in.sums_bytes.data(), n_bytes);
  ADD(sq_design_create, in.sums, 2, options, &out.design);
  ADD(sq_design_from_edges, in.sums, &in.edges[1], 1, options, &out.design);
  ADD(sq_design_rule, in.design, &out.rule);
  ADD(sq_design_channel_rule, in.design, "channel", &out.rule);
  ADD(sq_sums_add, out.changed_plane_sums, "a", in.sample.scores.data(), kRows,
      2, 2, 1, in.feature_names.data(), options);
  ADD(sq_design_from_rule, in.plane_sums, in.design_rules.data(), 1, options,
      &out.design);
  ADD(sq_design_next_pass, in.unfinished, &out.sums);
  ADD(sq_sums_merge_bytes, out.adopting_sums, in.later_bytes.data(),
      std::ssize(in.later_bytes));
  ADD(sq_design_resume, in.unfinished, in.later_sums, options, &out.design);
  ADD(sq_design_report, in.design, &out.report);
  ADD(sq_design_workspace, in.design, out.texts.data());
  ADD(sq_design_compare, in.design, in.design, &out.report);
  ADD(sq_rebin, kSmallWorkspace.data(), std::ssize(kSmallWorkspace),
      kSmallWorkspace.data(), std::ssize(kSmallWorkspace), 2,
      Optional(in.rebin_options), &out.report);
}

void AddReportCalls(const Inputs& in, Outputs& out, Calls& calls) {
  const api::Report& report = in.report;
  int64_t* ints = out.ints.data();
  double* doubles = out.doubles.data();
  const char** texts = out.texts.data();
  ADD(sq_report_field_count, report, ints);
  ADD(sq_report_field, report, 0, Optional(texts), Optional(out.labels.data()),
      Optional(texts + 1));
  ADD(sq_report_shape, report, "information.bin_means", ints, ints + 1);
  ADD(sq_report_int, report, "information.n_bins", ints);
  ADD(sq_report_double, report, "interval.level", doubles);
  ADD(sq_report_string, report, "interval.status", texts);
  ADD(sq_report_ints, report, "information.bin_counts", ints, kBins);
  ADD(sq_report_doubles, report, "information.bin_weights", doubles, kBins);
  ADD(sq_report_strings, report, "information.column_names", texts, 2);
  ADD(sq_report_matrix, report, "information.bin_means", doubles, kBins, 2, 2,
      1);
  ADD(sq_report_child, report, "interval", 0, &out.child);
  ADD(sq_report_json, report, texts);
}

#undef ADD

}  // namespace

std::vector<ApiCall> EveryCall(const Inputs& in, Outputs& out) {
  Calls calls;
  for (const auto add :
       {AddOptionCalls, AddScoreCalls, AddFitCalls, AddRuleCalls,
        AddEvaluationCalls, AddDesignCalls, AddReportCalls}) {
    add(in, out, calls);
  }
  return calls;
}

std::string OutcomeOf(const Inputs& in, size_t position) {
  Outputs out(in);
  api::Check(EveryCall(in, out)[position].invoke, ApiCall::kAsIs);
  return out.Contents();
}

size_t CallCount() {
  const Inputs in;
  Outputs out(in);
  return EveryCall(in, out).size();
}

}  // namespace scorequant::test
