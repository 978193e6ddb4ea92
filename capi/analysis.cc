#include "capi/analysis.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/json_writer.h"
#include "capi/call.h"
#include "capi/reports/design.h"
#include "design/selection.h"

namespace scorequant::capi {
namespace {

design::Names InputTexts(const char* const* texts, int64_t count,
                         const char* what) {
  design::Names names;
  for (const char* text : InputArray(texts, count, what)) {
    names.emplace_back(&Require(text, what));
  }
  return names;
}

void SetKey(sq_analysis* analysis, const char* key,
            const design::KeyValue& value) {
  const std::string name = &Require(key, "key");
  const auto* texts = std::get_if<design::Names>(&value);
  if (!IsUtf8(name) || (texts && !std::ranges::all_of(*texts, IsUtf8))) {
    Fail(Status::kInvalidArgument, "a key and its values must be UTF-8");
  }
  Require(analysis, "analysis").analysis.Set(name, value);
}

}  // namespace

}  // namespace scorequant::capi

namespace capi = scorequant::capi;

int32_t sq_analysis_create(sq_analysis** out, sq_error* error) {
  return capi::Create(out, error, {},
                      [](capi::Call&) { return sq_analysis(); });
}

int32_t sq_analysis_add(sq_analysis* analysis, const char* part,
                        sq_error* error) {
  return capi::Run(error, {}, [&](capi::Call&) {
    capi::Require(analysis, "analysis")
        .analysis.Add(&capi::Require(part, "part"));
  });
}

int32_t sq_analysis_set_strings(sq_analysis* analysis, const char* key,
                                const char* const* values, int64_t count,
                                sq_error* error) {
  return capi::Run(error, {}, [&](capi::Call&) {
    capi::SetKey(analysis, key, capi::InputTexts(values, count, "values"));
  });
}

int32_t sq_analysis_set_doubles(sq_analysis* analysis, const char* key,
                                const double* values, int64_t count,
                                sq_error* error) {
  return capi::Run(error, {}, [&](capi::Call&) {
    const auto numbers = capi::InputArray(values, count, "values");
    capi::SetKey(analysis, key,
                 std::vector<double>(numbers.begin(), numbers.end()));
  });
}

int32_t sq_analysis_report(const sq_analysis* analysis, sq_report** out,
                           sq_error* error) {
  return capi::Create(out, error, {}, [&](capi::Call& call) {
    return capi::AnalysisReport(
        CheckAnalysis(capi::Require(analysis, "analysis").analysis),
        call.index_base());
  });
}

void sq_analysis_destroy(sq_analysis* analysis) { delete analysis; }

int32_t sq_sums_create(const sq_analysis* analysis, const sq_options* options,
                       sq_sums** out, sq_error* error) {
  return capi::Create(out, error, {options}, [&](capi::Call& call) {
    auto model = std::make_shared<scorequant::design::FitModel>(
        CheckAnalysis(capi::Require(analysis, "analysis").analysis));
    const sq_options& given = call.options();
    model->unweighted = given.Int("unweighted") == 1;
    return sq_sums{
        {std::move(model), given.Doubles("exact_edges"),
         given.Has("kept_rows") ? std::optional(given.Int("kept_rows"))
                                : std::nullopt},
        call.index_base()};
  });
}

int32_t sq_sums_text_codes(const sq_sums* sums, const char* source,
                           const char* column, const char* const* cells,
                           int64_t n_cells, int32_t* codes, sq_error* error) {
  return capi::Run(error, capi::ScopeOf(sums), [&](capi::Call& call) {
    const auto& own = capi::Require(sums, "sums").sums;
    const int index = own.FindSource(&capi::Require(source, "source"));
    const char* name = &capi::Require(column, "column");
    capi::OutputIndices(
        TextCodes(*own.model(), index, name,
                  capi::InputTexts(cells, n_cells, "cells"), call.index_base()),
        call.index_base(), codes, n_cells, "codes");
  });
}

int32_t sq_sums_add(sq_sums* sums, const char* source, const double* rows,
                    int64_t n_rows, int64_t n_columns, int64_t row_stride,
                    int64_t column_stride, const char* const* column_names,
                    const sq_options* options, sq_error* error) {
  return capi::Run(error, capi::ScopeOf(sums, options), [&](capi::Call& call) {
    capi::Require(sums, "sums")
        .sums.AddRows(call.context(), &capi::Require(source, "source"),
                      capi::InputMatrix(rows, n_rows, n_columns, row_stride,
                                        column_stride, "rows"),
                      capi::InputTexts(column_names, n_columns, "column_names"),
                      call.index_base());
  });
}

int32_t sq_sums_add_histogram(sq_sums* sums, const char* source,
                              const double* edges, const double* yields,
                              const double* variances, int64_t n_bins,
                              sq_error* error) {
  return capi::Run(error, capi::ScopeOf(sums), [&](capi::Call&) {
    const auto contents = capi::InputArray(yields, n_bins, "yields");
    capi::Require(sums, "sums")
        .sums.AddHistogram(
            &capi::Require(source, "source"),
            capi::InputArray(edges, n_bins + 1, "edges"), contents,
            capi::InputArray(variances, variances != nullptr ? n_bins : 0,
                             "variances"));
  });
}

int32_t sq_sums_merge(sq_sums* sums, const sq_sums* other, sq_error* error) {
  return capi::Run(error, {}, [&](capi::Call&) {
    capi::Require(sums, "sums").sums.Merge(capi::Require(other, "other").sums);
  });
}

int32_t sq_sums_to_bytes(const sq_sums* sums, void* bytes, int64_t capacity,
                         int64_t* n_bytes, sq_error* error) {
  return capi::Run(error, {}, [&](capi::Call&) {
    const std::vector<std::byte> made =
        capi::Require(sums, "sums").sums.ToBytes();
    capi::Require(n_bytes, "n_bytes") = std::ssize(made);
    if (bytes == nullptr) return;
    std::ranges::copy(
        made, capi::OutputArray(static_cast<std::byte*>(bytes), capacity,
                                std::ssize(made), "bytes"));
  });
}

int32_t sq_sums_merge_bytes(sq_sums* sums, const void* bytes, int64_t n_bytes,
                            sq_error* error) {
  return capi::Run(error, {}, [&](capi::Call&) {
    capi::Require(sums, "sums")
        .sums.MergeBytes(capi::InputArray(static_cast<const std::byte*>(bytes),
                                          n_bytes, "bytes"));
  });
}

void sq_sums_destroy(sq_sums* sums) { delete sums; }
