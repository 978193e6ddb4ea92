#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/sample.h"

namespace scorequant::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string TableRefusal(const Sample& sample,
                         const sq_options* options = nullptr) {
  return RefusalOf([&] { MakeTable(sample, options); }).message;
}

TEST(Table, CopiesAnyStorageOrderAndPrecision) {
  const auto rows_of = [](const api::Table& table) {
    std::vector<double> values(9);
    api::Check(sq_table_rows, table, values.data(), 3, 2, 2, 1, &values[6]);
    return values;
  };
  const auto expected = ElementsAre(1, 2, 3, 4, 5, 6, 1, 0, 2);
  const std::vector<float> by_column = {1, 3, 5, 2, 4, 6};
  const std::vector<float> light = {1, 0, 2};
  EXPECT_THAT(
      rows_of(api::Make<api::Table>(sq_table_create_float, by_column.data(), 3,
                                    2, 1, 3, light.data(), nullptr)),
      expected);
  const std::vector<double> backwards = {5, 6, -1, 3, 4, -1, 1, 2};
  const std::vector<double> weights = {1, 0, 2};
  EXPECT_THAT(rows_of(api::Make<api::Table>(sq_table_create, &backwards[6], 3,
                                            2, -3, 1, weights.data(), nullptr)),
              expected);
}

TEST(Table, NamesTheFirstBadRowAtAnyThreadCount) {
  Sample sample = GaussianSample(50000, 2, 1);
  sample.at(30000, 1) = NAN;
  sample.at(45000, 0) = INFINITY;
  sample.weights[30000] = 0;
  auto options = api::Options().Set("threads", 4);
  EXPECT_THAT(TableRefusal(sample, options), HasSubstr("row 30000, column 1:"));
  options.Set("index_base", 1).SetStrings("column_names", {"a", "b"});
  EXPECT_THAT(TableRefusal(sample, options),
              HasSubstr("row 30001, column 2 ('b')"));
  EXPECT_THAT(TableRefusal(sample, options.Set("row_offset", 7)),
              HasSubstr("row 30008, column 2"));
}

TEST(Table, RefusesWeightsByRowAndCause) {
  EXPECT_THAT(TableRefusal({1, {1, 2}, {1, NAN}}),
              AllOf(HasSubstr("row 1"), HasSubstr("not finite")));
  EXPECT_THAT(TableRefusal({1, {1, 2}, {0, 0}}),
              HasSubstr("all weights are zero"));
  EXPECT_THAT(TableRefusal({1, {1, 2}, {1, 1.5}},
                           api::Options().Set("weight_kind", "frequency")),
              AllOf(HasSubstr("row 1"), HasSubstr("whole number")));
  EXPECT_EQ(TableRefusal({1, {1, 2}, {0, 0}}, api::Options().Set("batch", 1)),
            "");
}

TEST(Table, RefusesBadNamesAndClasses) {
  const Sample sample{2, {1, 2, 3, 4}};
  EXPECT_THAT(
      TableRefusal(sample, api::Options().SetStrings("column_names", {"a"})),
      HasSubstr("needs 2"));
  EXPECT_THAT(TableRefusal(sample, api::Options().SetStrings("column_names",
                                                             {"a", "a"})),
              HasSubstr("twice"));
  EXPECT_THAT(TableRefusal(sample, api::Options().SetInts("classes", {0})),
              HasSubstr("1 value for 2 rows"));
  EXPECT_THAT(TableRefusal(sample, api::Options().SetInts("classes", {0, -1})),
              HasSubstr("row 1 has class -1"));
}

TEST(Table, RefusesSizesAtOnce) {
  const double score = 1;
  const auto refusal = [&](int64_t rows, int64_t columns, int64_t stride) {
    return RefusalOf([&] {
      api::Make<api::Table>(sq_table_create, &score, rows, columns, stride, 0,
                            nullptr, nullptr);
    });
  };
  EXPECT_THAT(refusal(0, 1, 1).message, HasSubstr("no rows"));
  EXPECT_THAT(refusal(-1, 1, 1).message, HasSubstr("negative"));
  EXPECT_THAT(refusal(1, 257, 1).message, HasSubstr("limit of 256"));
  EXPECT_THAT(refusal(INT64_MAX, 2, 0).message, HasSubstr("overflows"));
  EXPECT_THAT(refusal(3, 1, INT64_MAX).message, HasSubstr("overflows"));
}

TEST(Table, ALaterCallCannotContradictIt) {
  const api::Table table =
      MakeTable(SixRows(), api::Options().Set("model", "intensity"));
  const Bins labels = {0, 0, 1, 1, 2, 2};
  const auto status = [&](const api::Options& options) {
    return RefusalOf([&] {
             api::Make<api::Report>(sq_information_report, table, labels.data(),
                                    6, 3, options);
           })
        .status;
  };
  EXPECT_EQ(status(api::Options().Set("model", "intensity")), SQ_OK);
  for (const api::Options& options :
       {api::Options().Set("model", "normalized"),
        api::Options().Set("provenance", "exact"),
        api::Options().Set("weight_kind", "frequency"),
        api::Options().SetStrings("column_names", {"a", "b"}),
        api::Options().SetInts("classes", {0, 0, 0, 1, 1, 1})}) {
    EXPECT_EQ(status(options), SQ_INVALID_ARGUMENT);
  }
}

}  // namespace
}  // namespace scorequant::test
