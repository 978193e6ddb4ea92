// Sums give the same design however their rows arrive.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "design/analyses.h"
#include "support/thread_ranks.h"

namespace scorequant::test {
namespace {

Rows SortedByFeature(const Rows& rows) {
  std::vector<int64_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int64_t row) { return rows.at(row, 0); });
  Rows sorted{rows.names, {}};
  for (const int64_t row : order) {
    for (int c = 0; c < std::ssize(rows.names); ++c) {
      sorted.values.push_back(rows.at(row, c));
    }
  }
  return sorted;
}

void ExpectSameDesign(const api::Report& a, const api::Report& b) {
  EXPECT_EQ(EdgesOf(a), EdgesOf(b));
  EXPECT_EQ(EdgesOf(a.Child("subdivided")), EdgesOf(b.Child("subdivided")));
  EXPECT_EQ(a.String("rows_fingerprint"), b.String("rows_fingerprint"));
  EXPECT_NEAR(a.Doubles("sigma")[0], b.Doubles("sigma")[0], 1e-8);
}

TEST(Sums, DoNotDependOnOrderBatchesOrProcesses) {
  Simulation equal_weights{2, 20000, [](double t) { return 100 * t; }, 0};
  for (const Simulation& simulation : {Simulation{1, 20000}, equal_weights}) {
    const Sources sources = simulation.Search();
    const Sums whole = SumsOf(SearchAnalysis(), sources);
    const Sums batched = SumsOf(SearchAnalysis(), {});
    const Sums merged = SumsOf(SearchAnalysis(), {});
    const Sums sent = SumsOf(SearchAnalysis(), {});
    for (const auto& [name, rows] : sources) {
      const Rows sorted = SortedByFeature(rows);
      for (int64_t end = sorted.size(), size = 1; end > 0; size *= 3) {
        const int64_t begin = std::max<int64_t>(0, end - size);
        AddRows(batched, name, sorted, begin, end);
        const Sums part = SumsOf(SearchAnalysis(), {});
        AddRows(part, name, sorted, begin, end);
        api::Check(sq_sums_merge, merged, part);
        const std::vector<char> bytes = BytesOf(part);
        api::Check(sq_sums_merge_bytes, sent, bytes.data(), std::ssize(bytes));
        end = begin;
      }
    }
    const api::Report expected = Designed(whole, 8);
    for (const Sums& sums : {batched, merged, sent}) {
      EXPECT_EQ(BytesOf(sums).size(), BytesOf(whole).size());
      ExpectSameDesign(Designed(sums, 8), expected);
    }
  }
}

TEST(Sums, AreTheSameBitsAtAnyThreadCountAndStopGrowing) {
  const Sources sources = Simulation{1, 540000}.Plain();
  const api::Options threads = api::Options().Set("threads", 3);
  const Sums one = SumsOf(PlainAnalysis(), sources);
  const Sums three = SumsOf(PlainAnalysis(), sources, threads);
  EXPECT_TRUE(BytesOf(one) == BytesOf(three));
  EXPECT_EQ(Designed(one, 8).Json(), Designed(three, 8, threads).Json());
  // Two streams of at most 8,192 cells, each with a bound and 8 x 3 sums.
  EXPECT_LT(BytesOf(one).size(), 2 * 8192 * 25 * sizeof(double));
}

TEST(Sums, OfRanksAreThoseOfOneProcess) {
  const Sources sources = Simulation().Search();
  const Bounds bounds = UnevenBounds(100);
  const api::Report report = ReportOnRanks(bounds, [&](ThreadRank& own) {
    const Sums sums = SumsOf(SearchAnalysis(), {});
    for (const auto& [name, rows] : sources) {
      AddRows(sums, name, rows, rows.size() * bounds[own.rank()] / 100,
              rows.size() * bounds[own.rank() + 1] / 100);
      // Filling is local, whatever the options hold.
      if (own.rank() == 0) AddRows(sums, name, rows, 0, 0, own.Options());
    }
    return Designed(sums, 6, own.Options());
  });
  ExpectSameDesign(report, Designed(SumsOf(SearchAnalysis(), sources), 6));

  const Refusal refusal = RefusalOnRanks(bounds, [&](ThreadRank& own) {
    Analysis analysis = SearchAnalysis();
    analysis.Modifier("lumi", "normsys", "top")
        .Set("modifier.up", 1.1 + 0.1 * own.rank());
    Designed(SumsOf(analysis, sources), 6, own.Options());
  });
  EXPECT_THAT(refusal.message, testing::HasSubstr("disagree on the analysis"));
}

TEST(Sums, RefuseDamagedBytesAndOtherAnalyses) {
  const Sums sums = SumsOf(PlainAnalysis(), Simulation{1, 20}.Plain());
  const std::vector<char> bytes = BytesOf(sums);
  for (size_t at = 0; at < bytes.size(); at += 37) {
    std::vector<char> damaged = bytes;
    damaged[at] ^= 4;
    EXPECT_EQ(sq_sums_merge_bytes(sums, damaged.data(), bytes.size(), nullptr),
              SQ_BAD_FORMAT);
    EXPECT_EQ(sq_sums_merge_bytes(sums, bytes.data(), at, nullptr),
              SQ_BAD_FORMAT);
  }
  for (const Sums& other :
       {SumsOf(SearchAnalysis(), {}),
        SumsOf(PlainAnalysis(), {}, api::Options().Set("exact_edges", 0.5))}) {
    EXPECT_EQ(sq_sums_merge(sums, other, nullptr), SQ_INVALID_ARGUMENT);
  }
  EXPECT_TRUE(BytesOf(sums) == bytes);
}

// One table, in which the column `class` is `first` for the signal.
Rows OneTable(const Sources& sources, int first) {
  Rows table{{"x", "w", "class"}, {}};
  for (const auto& [name, rows] : sources) {
    for (int64_t i = 0; i < rows.size(); ++i) {
      table.values.insert(table.values.end(),
                          {rows.at(i, 0), rows.at(i, 1), 1.0 * first});
    }
    ++first;
  }
  return table;
}

TEST(Sums, SelectSamplesFromOneTable) {
  const Sources sources = Simulation().Plain();
  const api::Report expected = Designed(SumsOf(PlainAnalysis(), sources), 6);

  Analysis selected;
  selected.Sample("signal")
      .Set("sample.files", "mc")
      .Set("sample.where.class", "s");
  selected.Sample("top")
      .Set("sample.files", "mc")
      .Set("sample.where.class", "t");
  selected.Modifier("mu", "normfactor", "signal");
  const api::Report source =
      api::Make<api::Report>(sq_analysis_report, selected).Child("sources");
  EXPECT_EQ(source.Strings("columns"), (Texts{"x", "w", "class"}));
  EXPECT_EQ(source.Strings("text_columns"), Texts{"class"});
  EXPECT_EQ(source.Strings("texts"), (Texts{"s", "t"}));
  Rows table = OneTable(sources, 1);
  table.values.insert(table.values.end(), {NAN, 1, 0});  // Of no sample.
  ExpectSameDesign(Designed(SumsOf(selected, {{"mc", table}},
                                   api::Options().Set("index_base", 1)),
                            6),
                   expected);
}

TEST(Sums, TakeInClassesThatAppearLater) {
  const Sources sources = Simulation().Plain();
  const Rows table = OneTable(sources, 0);
  const int64_t signal_rows = sources.at("signal").size();
  Analysis analysis;
  analysis.Set("class", "class").Set("weight", "w");
  analysis.Set("class_names", "signal").Set("signal_class", "signal");
  const Sums early = SumsOf(analysis, {});
  EXPECT_THAT(RefusalOf([&] {
                AddRows(early, "rows", table, 0, table.size());
              }).message,
              testing::HasSubstr("row 2000 of 'rows' has a class that is not"));
  AddRows(early, "rows", table, 0, signal_rows);

  const Sums sums =
      SumsOf(analysis.Set("class_names", Texts{"signal", "top"}), {});
  api::Check(sq_sums_merge, sums, early);
  AddRows(sums, "rows", table, signal_rows, table.size());
  const api::Report report = Designed(sums, 6);
  EXPECT_EQ(report.Strings("interest"), Texts{"mu_signal"});
  ExpectSameDesign(report, Designed(SumsOf(PlainAnalysis(), sources), 6));
}

}  // namespace
}  // namespace scorequant::test
