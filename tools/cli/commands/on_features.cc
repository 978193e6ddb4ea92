#include "commands/on_features.h"

#include <algorithm>
#include <cmath>

#include "commands/commands.h"
#include "commands/templates_file.h"
#include "data/labels.h"
#include "data/names.h"
#include "design/designer.h"
#include "design/outputs.h"
#include "design/rule_files.h"
#include "html/design_page.h"
#include "io/error.h"
#include "io/number.h"
#include "summary/design.h"
#include "summary/design_comparison.h"

namespace scorequant::cli {
namespace {

Names RulePaths(const Arguments& given) {
  Names paths;
  for (const Binning& binning : given.binnings) {
    if (binning.kind == Binning::Kind::kRule) paths.push_back(binning.text);
  }
  return paths;
}

// Those of --columns, or else those that the rule names.
Columns FeatureColumns(const Arguments& given, const Header& header,
                       const Names& names) {
  if (!given.columns.empty()) {
    Columns typed = header.FindAll(ParseList(given.columns), "for --columns");
    const auto places = MatchNames(header.Labels(typed), names);
    for (int j = 0; j < std::ssize(typed) && header.named(); ++j) {
      if (places[j] < 0 || places[j] == j) continue;
      Fail(Listed(header.Labels(typed)),
           " are not in the rule's order, which is ", Listed(names));
    }
    if (typed.size() == names.size()) return typed;
    Fail("--columns has ", Counted(std::ssize(typed), "column"),
         ", but the rule takes ", Listed(names));
  }
  // A rule from a file without a header has the columns' numbers as names.
  const bool numbered = std::ranges::all_of(names, [](const std::string& name) {
    return ParsePlain<int>(name).has_value();
  });
  if (header.named() ? numbered && !header.HasAll(names)
                     : !numbered || header.width() == 1) {
    Columns all = header.DataColumns();
    if (all.size() == names.size()) return all;
    Fail("cannot tell which columns of ", header.file(), " are the rule's ",
         Listed(names), "; give them with --columns");
  }
  return header.FindAll(names, "for the rule (--columns gives others)");
}

// The bins of --rule, on the user's simulation.
struct JudgedRule {
  explicit JudgedRule(Session& session) {
    const Arguments& given = session.arguments;
    const Names paths = RulePaths(given);
    if (paths.empty()) FailUsage("give the bins with --rule");
    Simulation simulation(session, paths);
    design = Designer(session, simulation).FromRules(paths);
    report = api::Make<api::Report>(sq_design_report, design);
    taken = simulation.taken();
    if (given.bins > 0 && given.bins != report.Int("n_bins")) {
      Fail("the rule has ", report.Int("n_bins"), " bins, not the ", given.bins,
           " of --bins");
    }
  }

  api::Design design;
  api::Report report;
  std::string taken;
};

void AddDesignTemplates(const api::Report& design, TemplatesFile& file) {
  const std::vector<api::Report> samples = design.Children("samples");
  for (const api::Report& channel : design.Children("channels")) {
    const auto yields = channel.Matrix("yields");
    const auto errors = channel.Matrix("yield_errors");
    const auto rows = channel.Matrix("yield_rows");
    for (size_t b = 0; b < yields.size(); ++b) {
      for (size_t s = 0; s < samples.size(); ++s) {
        file.Add({b, samples[s].String("name"), yields[b][s],
                  errors[b][s] * errors[b][s], rows[b][s],
                  channel.String("name")});
      }
    }
  }
}

}  // namespace

bool WorksOnFeatures(Session& session) {
  const Arguments& given = session.arguments;
  const bool features =
      !given.on.empty() ||
      (given.run != RunApply &&
       std::ranges::any_of(given.tables, HasTomlSuffix)) ||
      std::ranges::any_of(RulePaths(given), [&](const std::string& path) {
        return IsOnFeatures(session.LoadRule(path));
      });
  for (const std::string& flag :
       features ? given.score_flags : given.feature_flags) {
    if (given.run == RunApply && flag == "--columns") continue;
    FailUsage(flag, features ? " is for bins on scores, as from fit, but these "
                               "are on features, as from design"
                             : " is for bins on features, as from design, but "
                               "these are on scores");
  }
  return features;
}

void ApplyOnFeatures(Session& session) {
  const Arguments& given = session.arguments;
  const api::Rule rule = RuleOf(session, OnlyBinning(session));
  const auto about = api::Make<api::Report>(sq_rule_report, rule);
  const Header header(session.Open(given.tables[0]), given.hints);
  const Columns columns =
      FeatureColumns(given, header, about.Strings("column_names"));
  const auto file = CreateLabelsFile(given.output);
  session.console.Note(Text("took ", header.named() ? "" : "columns ",
                            Listed(header.Labels(columns)), " as features"));
  if (about.Has("channel") && !about.String("channel").empty()) {
    session.console.Note(
        Text("every row gets a bin, so keep only those of "
             "the channel ",
             Quoted(about.String("channel"))));
  }
  RowStream rows(session, header, session.Open(given.tables),
                 {.numbers = columns, .keeps_missing = true});
  for (RowBatch batch; rows.Read(batch);) {
    // The library would refuse it too, but knows no lines.
    for (size_t k = 0; k < batch.numbers.size(); ++k) {
      if (!std::isnan(batch.numbers[k])) continue;
      rows.FailAt(batch.positions[k / columns.size()],
                  columns[k % columns.size()],
                  "the value is missing or NaN, and has no bin");
    }
    for (const int32_t label :
         Predict(session, rule, batch.numbers, std::ssize(columns))) {
      file->AddNumber(label);
    }
  }
  file->Commit();
}

void ReportOnFeatures(Session& session) {
  const Arguments& given = session.arguments;
  const auto page_file = session.Create(given.html);
  const JudgedRule judged(session);
  const Summary summary = SummaryOfDesign(judged.report, judged.taken);
  if (page_file) {
    WriteWhole(page_file, DesignPage(Listed(given.tables, 3), judged.report));
  }
  session.Show(summary, JsonObject({{"design", judged.report}}));
}

void CompareOnFeatures(Session& session) {
  const Names paths = RulePaths(session.arguments);
  if (paths.size() != 2) FailUsage("give two rules, each with --rule");
  Simulation simulation(session, {paths[0]});
  Designer designer(session, simulation);
  const api::Design a = designer.FromRules({paths[0]});
  const api::Design b = designer.FromRules({paths[1]});
  const auto comparison = api::Make<api::Report>(sq_design_compare, a, b);
  const auto report_a = api::Make<api::Report>(sq_design_report, a);
  const auto report_b = api::Make<api::Report>(sq_design_report, b);
  session.Show(SummaryOfTwoDesigns(
                   comparison, {{{paths[0], report_a}, {paths[1], report_b}}},
                   simulation.taken()),
               JsonObject({{"comparison", comparison},
                           {"design_a", report_a},
                           {"design_b", report_b}}));
}

void SweepOnFeatures(Session& session, const std::vector<int32_t>& counts) {
  const Arguments& given = session.arguments;
  const auto page_file = session.Create(given.html);
  Simulation simulation(session, RulePaths(given));
  Designer designer(session, simulation);
  // If the most bins fail, so do all.
  const api::Design most = designer.Search(counts.back());
  std::vector<SweptDesign> swept;
  std::string json;
  for (const int32_t count : counts) {
    SweptDesign& entry = swept.emplace_back(count);
    try {
      const api::Design design =
          count == counts.back() ? most : designer.Search(count);
      entry.report = api::Make<api::Report>(sq_design_report, design);
      entry.comparison =
          api::Make<api::Report>(sq_design_compare, design, most);
      json += Text(json.empty() ? "" : ",\n", entry.report.Json());
    } catch (const api::Failure& failure) {
      if (failure.status() != SQ_REFUSED) throw;
      entry.refusal = WithFlags(failure.what());
    }
  }
  if (page_file) {
    WriteWhole(page_file,
               DesignPage(Listed(given.tables, 3), swept.back().report));
  }

  session.Show(SummaryOfDesignSweep(swept, simulation.taken()),
               Text("{\"designs\": [", json, "]}"));
}

void TemplatesOnFeatures(Session& session) {
  const Arguments& given = session.arguments;
  const auto workspace_file = session.Create(given.workspace);
  const JudgedRule judged(session);
  const std::string workspace =
      workspace_file ? WorkspaceOf(judged.design) : "";
  std::optional<TemplatesFile> file;
  if (!given.output.empty()) {
    file.emplace(given.output, judged.report.Children("channels").size() > 1);
    AddDesignTemplates(judged.report, *file);
  }
  if (workspace_file) workspace_file->Write(workspace);
  if (file) file->Commit();
  if (workspace_file) workspace_file->Commit();
  session.Show(SummaryOfDesignModel(judged.report, judged.taken),
               JsonObject({{"design", judged.report}}));
}

}  // namespace scorequant::cli
