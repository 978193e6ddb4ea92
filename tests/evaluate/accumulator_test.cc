#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "classified.h"

namespace scorequant::test {
namespace {

using testing::HasSubstr;

// Every value by its path, those in a workspace's text among them.
nlohmann::json Flattened(const api::Report& report) {
  nlohmann::json tree = nlohmann::json::parse(report.Json());
  if (report.Has("pyhf_workspace")) {
    tree["pyhf_workspace"] =
        nlohmann::json::parse(report.String("pyhf_workspace"));
  }
  return tree.flatten();
}

void ExpectEqualToRounding(const api::Report& a, const api::Report& b) {
  const nlohmann::json first = Flattened(a);
  const nlohmann::json second = Flattened(b);
  ASSERT_EQ(first.size(), second.size());
  for (const auto& [path, value] : first.items()) {
    if (value.is_number_float()) {
      EXPECT_NEAR(value.get<double>(), second.at(path).get<double>(),
                  1e-9 * std::abs(value.get<double>()))
          << path;
    } else {
      EXPECT_EQ(value, second.at(path)) << path;
    }
  }
}

template <typename T>
std::vector<T> Slice(const std::vector<T>& all, int64_t begin, int64_t end) {
  return {all.begin() + begin, all.begin() + end};
}

// The batches [0, 0), [0, 10) without weight, [10, 11), [11, 400) with larger
// scores and weights, and [400, 1000).
class Batches {
 public:
  explicit Batches(const std::string& weight_kind = "importance") {
    std::vector<double>& weights = events.estimated.weights;
    for (int i = 0; i < 1000; ++i) {
      weights[i] *= i < 10 ? 0 : i < 400 ? 5 : 1;
      if (weight_kind == "frequency") weights[i] = std::round(weights[i]);
      if (weight_kind == "signed" && i % 20 == 10) weights[i] *= -1;
      if (i > 10 && i < 400) events.estimated.at(i, 1) *= 3;
    }
    events.exact.weights = weights;
    options.Set("weight_kind", weight_kind).Set("batch", 1);
  }

  api::Table TableOf(const Sample& sample, int64_t begin, int64_t end) {
    return MakeTable(
        {2, Slice(sample.scores, 2 * begin, 2 * end),
         Slice(sample.weights, begin, end)},
        options.SetInts("classes", Slice(events.classes, begin, end)));
  }

  void Add(sq_accumulator* accumulator, const std::vector<int>& batches) {
    const std::array<int64_t, 6> bounds = {0, 0, 10, 11, 400, 1000};
    for (const int batch : batches) {
      const int64_t begin = bounds[batch], end = bounds[batch + 1];
      api::Check(sq_accumulator_add, accumulator,
                 TableOf(events.estimated, begin, end),
                 events.labels.data() + begin, end - begin,
                 TableOf(events.exact, begin, end));
    }
  }

  api::Accumulator NewAccumulator() const {
    return api::Make<api::Accumulator>(sq_accumulator_create, 4, nullptr,
                                       options);
  }

  Classified events{1000, 1};
  api::Options options;
};

api::Report EvaluationSoFar(const sq_accumulator* accumulator) {
  return api::Make<api::Report>(sq_accumulator_evaluate, accumulator, 0.95);
}

TEST(Accumulator, EqualsTheTableInMemory) {
  for (const char* weight_kind : {"importance", "frequency", "signed"}) {
    for (const char* criterion : {"d", "profiled", "trace"}) {
      SCOPED_TRACE(std::string(weight_kind) + ", " + criterion);
      Batches batches(weight_kind);
      batches.options.Set("criterion", criterion)
          .Set("interest", 1)
          .SetDoubles("outside_information", {100, 0, 0, 0})
          .SetDoubles("fractions", batches.events.fractions);
      const api::Accumulator accumulator = batches.NewAccumulator();
      const api::Accumulator other = batches.NewAccumulator();
      batches.Add(accumulator, {0, 1, 4});
      batches.Add(other, {2, 0, 3});
      api::Check(sq_accumulator_merge, accumulator, other);
      api::Check(sq_accumulator_merge, accumulator, batches.NewAccumulator());
      api::Check(sq_accumulator_rewind, accumulator);
      batches.Add(accumulator, {3, 2, 1, 0, 4});

      const Classified& events = batches.events;
      const api::Table truth = batches.TableOf(events.exact, 0, 1000);
      const api::Table table = batches.TableOf(events.estimated, 0, 1000);
      const api::Report expected =
          EvaluationOf(table, events.labels, truth, batches.options);
      ASSERT_EQ(expected.String("class_information.ratio.jackknife_status"),
                "ok");
      ExpectEqualToRounding(EvaluationSoFar(accumulator), expected);
      ExpectEqualToRounding(
          api::Make<api::Report>(sq_accumulator_information, accumulator),
          expected.Child("information"));
      ExpectEqualToRounding(
          api::Make<api::Report>(sq_accumulator_templates, accumulator),
          api::Make<api::Report>(sq_templates_report, table,
                                 events.labels.data(), 1000, 4, nullptr));
    }
  }
}

TEST(Accumulator, EvaluatesOnlyAfterTheSameRowsTwice) {
  Batches batches;
  const api::Accumulator accumulator = batches.NewAccumulator();
  const auto refusal = [&] {
    return RefusalOf([&] { EvaluationSoFar(accumulator); }).message;
  };
  batches.Add(accumulator, {1});
  EXPECT_THAT(refusal(), HasSubstr("no rows with weight"));
  batches.Add(accumulator, {3, 4});
  EXPECT_THAT(refusal(), HasSubstr("second pass"));
  const auto second_pass = [&](const std::vector<int>& which) {
    api::Check(sq_accumulator_rewind, accumulator);
    batches.Add(accumulator, which);
    return refusal();
  };
  EXPECT_THAT(second_pass({4}),
              HasSubstr("989 weighted rows but the second 600"));
  EXPECT_EQ(second_pass({4, 3}), "");
  EXPECT_THAT(RefusalOf([&] {
                api::Check(sq_accumulator_merge, batches.NewAccumulator(),
                           accumulator);
              }).message,
              HasSubstr("first pass"));

  batches.events.labels[500] ^= 1;
  EXPECT_THAT(second_pass({3, 4}), HasSubstr("other scores"));
  batches.events.labels[500] ^= 1;
  batches.events.exact.at(500, 0) += 1e-9;
  EXPECT_THAT(second_pass({3, 4}), HasSubstr("other scores"));
}

TEST(Accumulator, RefusesOtherKindsOfRowsAndStaysAsItWas) {
  const Sample sample = SixRows();
  const Bins labels = {0, 0, 1, 1, 2, 2};
  const auto accumulator =
      api::Make<api::Accumulator>(sq_accumulator_create, 3, nullptr, nullptr);
  const auto add = [&](const api::Table& batch,
                       const sq_table* truth = nullptr) {
    return RefusalOf([&] {
             api::Check(sq_accumulator_add, accumulator, batch, labels.data(),
                        6, truth);
           })
        .message;
  };
  const api::Table plain = MakeTable(sample);
  const api::Table with_classes =
      MakeTable(sample, api::Options().SetInts("classes", {0, 0, 0, 1, 1, 1}));
  EXPECT_EQ(add(plain), "");
  for (int pass = 0; pass < 2; ++pass) {
    EXPECT_THAT(
        add(MakeTable(sample, api::Options().Set("provenance", "exact"))),
        HasSubstr("provenance"));
    EXPECT_THAT(add(MakeTable(Mapped(sample, {{1}, {1}}))),
                HasSubstr("columns"));
    EXPECT_THAT(add(plain, plain), HasSubstr("true scores"));
    EXPECT_THAT(add(with_classes), HasSubstr("classes"));
    api::Check(sq_accumulator_rewind, accumulator);
  }
  EXPECT_EQ(add(plain), "");
  EXPECT_EQ(EvaluationSoFar(accumulator).Json(),
            EvaluationOf(plain, labels).Json());
}

TEST(Accumulator, KeepsOptionsButNoCallbacks) {
  int calls = 0;
  Batches batches;
  api::Options options = api::Options().Set("criterion", "trace");
  api::Check(
      sq_options_set_progress, options,
      [](const char*, double, void* count) {
        ++*static_cast<int*>(count);
        return 0;
      },
      &calls);
  const auto accumulator =
      api::Make<api::Accumulator>(sq_accumulator_create, 4, nullptr, options);
  options.Set("criterion", "d");
  calls = 0;
  batches.Add(accumulator, {4});
  EXPECT_EQ(api::Make<api::Report>(sq_accumulator_information, accumulator)
                .String("criterion"),
            "trace");
  EXPECT_EQ(calls, 0);
}

}  // namespace
}  // namespace scorequant::test
