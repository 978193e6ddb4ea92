#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <thread>

#include "support/fitted.h"

namespace scorequant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Options, SuggestTheNearestName) {
  const Refusal refusal = RefusalOf([] { api::Options().Set("thread", 2); });
  EXPECT_EQ(refusal.status, SQ_UNKNOWN_NAME);
  EXPECT_THAT(refusal.message, HasSubstr("did you mean 'threads'"));
}

TEST(Options, CheckTypesAndValues) {
  const auto status = [](const char* name, auto value) {
    return RefusalOf([&] { api::Options().Set(name, value); }).status;
  };
  EXPECT_EQ(status("gain_tolerance", 1), SQ_OK);
  EXPECT_EQ(status("threads", 1.5), SQ_WRONG_TYPE);
  EXPECT_EQ(status("seed", "one"), SQ_WRONG_TYPE);
  EXPECT_EQ(status("model", 1), SQ_WRONG_TYPE);
  EXPECT_EQ(status("threads", -1), SQ_INVALID_ARGUMENT);
  EXPECT_EQ(status("index_base", 2), SQ_INVALID_ARGUMENT);
  EXPECT_EQ(status("gain_tolerance", NAN), SQ_INVALID_ARGUMENT);
  EXPECT_EQ(status("model", "normalised"), SQ_INVALID_ARGUMENT);
  EXPECT_EQ(status("description", "caf\xe9"), SQ_INVALID_ARGUMENT);
  EXPECT_EQ(status("information_kind", "exact_fisher"), SQ_UNKNOWN_NAME);
}

TEST(Options, EveryListedDefaultCanBeSet) {
  int defaults = 0;
  for (const api::Report& option :
       api::Make<api::Report>(sq_option_list).Children("options")) {
    EXPECT_NE(option.String("description"), "");
    if (!option.Has("default")) continue;
    const std::string name = option.String("name");
    const std::string value = option.String("default");
    api::Options options;
    if (option.String("type") == "int")
      options.Set(name.c_str(), std::stoll(value));
    if (option.String("type") == "double")
      options.Set(name.c_str(), std::stod(value));
    if (option.String("type") == "string") options.Set(name.c_str(), value);
    EXPECT_EQ(Fitted(SixRows(), 3, options).report.Json(),
              Fitted(SixRows(), 3).report.Json());
    ++defaults;
  }
  EXPECT_GT(defaults, 10);
}

TEST(Options, RefuseOutsideInformationThatIsNone) {
  const auto message = [](const std::vector<double>& matrix) {
    return RefusalOf([&] {
             Fitted(SixRows(), 3,
                    api::Options().SetDoubles("outside_information", matrix))
                 .stable();
           })
        .message;
  };
  EXPECT_THAT(message({1, 0, 0}), HasSubstr("2 x 2"));
  EXPECT_THAT(message({1, 0.5, 0, 1}), HasSubstr("not symmetric"));
  EXPECT_THAT(message({1, 2, 2, 1}), HasSubstr("semi-definite"));
}

TEST(Report, ListsEveryFieldOfItsJson) {
  const api::Report report = Fitted(SixRows(), 3).report;
  const auto json = nlohmann::json::parse(report.Json());
  int64_t count = 0;
  api::Check(sq_report_field_count, report, &count);
  EXPECT_EQ(count, json.size());
  for (int64_t i = 0; i < count; ++i) {
    const char* name = nullptr;
    const char* description = nullptr;
    int32_t type = 0;
    api::Check(sq_report_field, report, i, &name, &type, &description);
    EXPECT_STRNE(description, "");
    EXPECT_EQ(json.at(name).is_null(), !report.Has(name)) << name;
    if (type == SQ_TYPE_MATRIX && report.Has(name)) {
      EXPECT_EQ(json.at(name).get<Grid>(), report.Matrix(name));
    }
  }
}

TEST(Report, SaysWhyAFieldCannotBeRead) {
  const api::Report report = Fitted(SixRows(), 3).report;
  const auto refusal = [&](const char* name) {
    return RefusalOf([&] { report.Double(name); });
  };
  EXPECT_EQ(refusal("profiled_retention").status, SQ_NOT_AVAILABLE);
  EXPECT_THAT(refusal("objectiv").message, HasSubstr("'objective'"));
  EXPECT_THAT(refusal("bin_weights").message, HasSubstr("sq_report_doubles"));
  EXPECT_EQ(refusal("effective_rank").status, SQ_OK);
  EXPECT_EQ(report.String("closure.status"),
            report.Child("closure").String("status"));
  std::vector<double> values(6);
  EXPECT_EQ(sq_report_doubles(report, "bin_weights", values.data(), 2, nullptr),
            SQ_INVALID_ARGUMENT);
  api::Check(sq_report_matrix, report, "bin_means", values.data(), 3, 2, 1, 3);
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleEq(),
                                         {-1.1, 0.0, 1.1, 0.9, -1.0, 0.1}));
}

TEST(Handles, RememberTheirIndexBase) {
  const Sample sample = SixRows();
  const Fitted fit(sample, 3, api::Options().Set("index_base", 1));
  EXPECT_THAT(fit.labels, ElementsAre(3, 3, 1, 1, 2, 2));
  Bins bins(6);
  api::Check(sq_rule_predict, fit.rule(), sample.scores.data(), 6, 2, 2, 1,
             nullptr, bins.data());
  EXPECT_EQ(bins, fit.labels);
  EXPECT_THAT(fit.Predicted(sample), ElementsAre(2, 2, 0, 0, 1, 1));
  EXPECT_THAT(RefusalOf([&] {
                InformationOf(sample, {1, 1, 0, 2, 3, 3}, 3,
                              api::Options().Set("index_base", 1));
              }).message,
              HasSubstr("row 3 has label 0, outside 1 to 3"));
}

TEST(Handles, NullIsAStatus) {
  sq_error error{};
  sq_partition* partition = nullptr;
  EXPECT_EQ(sq_partition_create(nullptr, 2, nullptr, &partition, &error),
            SQ_INVALID_ARGUMENT);
  EXPECT_STREQ(error.message, "table is NULL");
  const api::Table table = MakeTable(SixRows());
  EXPECT_EQ(sq_partition_create(table, 3, nullptr, nullptr, nullptr),
            SQ_INVALID_ARGUMENT);
  EXPECT_EQ(
      sq_partition_create(table, SQ_MAX_BINS + 1, nullptr, &partition, &error),
      SQ_LIMIT_EXCEEDED);
  EXPECT_THAT(error.message, HasSubstr("65536"));
  EXPECT_EQ(partition, nullptr);
  sq_partition_destroy(partition);
}

TEST(Handles, TheHostsArithmeticIsSetAsideAndRestored) {
  const Sample sample = GaussianSample(500, 2, 1);
  const std::string expected = Fitted(sample, 4).report.Json();
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  const int traps = fegetexcept();  // Most ARM processors have none.
  const std::string found = Fitted(sample, 4).report.Json();
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  EXPECT_EQ(fegetexcept(), traps);
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(found, expected);
}

bool FlushesToZero() {
  const volatile double tiny = 1e-310;
  const volatile double twice = 2 * tiny;
  return twice == 0;
}

// As in a host that was linked with -ffast-math.
TEST(Handles, TheHostsFlushToZeroIsSetAsideAndRestored) {
  bool flushed = true;
  const api::Options options;
  api::Check(
      sq_options_set_progress, options,
      +[](const char*, double, void* data) -> int32_t {
        *static_cast<bool*>(data) = FlushesToZero();
        return 0;
      },
      &flushed);
  const api::Table table = MakeTable(GaussianSample(500, 2, 1));
  std::fenv_t flushing;
  std::fegetenv(&flushing);
#ifdef __aarch64__
  flushing.__fpcr |= 1U << 24;
#else
  flushing.__mxcsr |= 0x8040U;
#endif
  std::fesetenv(&flushing);
  api::Make<api::Partition>(sq_partition_create, table, 4, options);
  EXPECT_TRUE(FlushesToZero());
  std::fesetenv(FE_DFL_ENV);
  EXPECT_FALSE(flushed);
}

struct Watcher {
  std::thread::id caller = std::this_thread::get_id();
  int calls_left = 0;
  std::string log;
};

TEST(Callbacks, ProgressCancelsFromTheCallingThread) {
  const api::Table table = MakeTable(GaussianSample(200000, 8, 1));
  for (const int calls : {1, 3}) {
    Watcher watcher;
    watcher.calls_left = calls;
    const auto options =
        api::Options().Set("threads", 3).Set("restarts", 100000);
    api::Check(
        sq_options_set_progress, options,
        +[](const char* stage, double fraction, void* data) -> int32_t {
          auto& own = *static_cast<Watcher*>(data);
          EXPECT_EQ(std::this_thread::get_id(), own.caller);
          EXPECT_TRUE(*stage != 0 && fraction >= 0 && fraction <= 1);
          return --own.calls_left == 0 ? 1 : 0;
        },
        &watcher);
    sq_partition* partition = nullptr;
    EXPECT_EQ(sq_partition_create(table, 64, options, &partition, nullptr),
              SQ_CANCELLED);
    EXPECT_EQ(watcher.calls_left, 0);
  }
}

TEST(Callbacks, OnlyTheLogIsToldAnything) {
  Watcher watcher;
  api::Options options;
  api::Check(
      sq_options_set_log, options,
      +[](int32_t level, const char* message, void* data) {
        static_cast<Watcher*>(data)->log +=
            std::to_string(level) + message + "\n";
      },
      &watcher);
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  Fitted(SixRows(), 3, options).stable();
  EXPECT_EQ(watcher.log,
            "2fitting 3 bins to 6 rows of rank 2 with solver exchange\n");
  Fitted(SixRows(), 3, options.Set("log_level", "debug")).stable();
  EXPECT_THAT(watcher.log, HasSubstr("\n1a start settled"));
  EXPECT_EQ(testing::internal::GetCapturedStdout() +
                testing::internal::GetCapturedStderr(),
            "");
}

}  // namespace
}  // namespace scorequant::test
