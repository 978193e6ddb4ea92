#include "design/simulation.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "data/classes.h"
#include "data/weight_column.h"
#include "design/rule_files.h"
#include "design/source_files.h"
#include "io/error.h"
#include "io/python_table.h"

namespace scorequant::cli {
namespace {

std::vector<api::Report> SourcesOf(const api::Analysis& analysis) {
  return api::Make<api::Report>(sq_analysis_report, analysis)
      .Children("sources");
}

api::Report About(const api::Rule& rule) {
  return api::Make<api::Report>(sq_rule_report, rule);
}

Names SignalClasses(const Arguments& given, const api::Rule& rule) {
  const auto flag =
      std::ranges::find(given.library, "signal_class", &LibraryFlag::name);
  if (flag != given.library.end()) return ParseList(flag->text);
  return rule ? About(rule).Strings("signal_classes") : Names();
}

[[noreturn]] void FailWithoutFeature() {
  FailUsage("name the columns to cut in with --on");
}

// A file without the name of a tree stands for its only one.
void RefuseRepeatedFiles(const Names& paths) {
  // By file, and then by the name of a table in it.
  std::map<std::filesystem::path, std::map<std::string, std::string>> seen;
  for (const std::string& path : paths) {
    const std::string file = FileOfTable(path);
    const std::string part = path.substr(file.size());
    std::error_code failure;
    const auto real = std::filesystem::canonical(file, failure);
    auto& tables = seen[failure ? std::filesystem::path(file) : real];
    for (const auto& [other, first] : tables) {
      if (other != part && !other.empty() && !part.empty()) continue;
      Fail(first, " and ", path,
           " are the same file, so its rows would count twice");
    }
    tables.emplace(part, path);
  }
}

}  // namespace

Simulation::Simulation(Session& session, const Names& rule_paths)
    : session_(session), given_(session.arguments) {
  std::optional<Header> header;
  int class_column = 0;
  session.ranks.Together([&] {
    if (NamesAnalysisFile()) return ReadFile(rule_paths);
    if (!rule_paths.empty()) {
      rule_ = LoadDesignRules(session, rule_paths, {}).front();
    }
    header.emplace(session.Open(given_.tables[0]), given_.hints);
    class_column = ChooseColumns(*header);
  });
  if (header) FindClasses(*header, class_column);
}

bool Simulation::NamesAnalysisFile() const {
  const Names& paths = given_.tables;
  if (std::ranges::none_of(paths, HasTomlSuffix)) {
    return paths.size() == 1 && HoldsToml(session_.Open(paths[0]));
  }
  if (paths.size() > 1) {
    FailUsage("give one analysis file, and name the tables inside it");
  }
  return true;
}

Names Simulation::InputPaths() const {
  Names paths = given_.tables;
  for (const api::Report& source : SourcesOf(analysis_)) {
    const Names own = PathsOf(source);
    paths.insert(paths.end(), own.begin(), own.end());
  }
  return paths;
}

std::vector<api::Rule> Simulation::UseRules(const Names& paths) {
  std::vector<api::Rule> rules = LoadDesignRules(session_, paths, channels_);
  for (const api::Rule& rule : rules) {
    const api::Report about = About(rule);
    const auto channel = std::ranges::find(channels_, about.String("channel"),
                                           &AnalysisFile::Channel::name);
    if (channel != channels_.end() && channel->names_features) continue;
    api::SetKey(analysis_, "on", about.Strings("column_names"));
  }
  return rules;
}

void Simulation::ReadFile(const Names& rule_paths) {
  if (!given_.row_class.empty() || !given_.weight.empty() ||
      session_.Given("signal_class")) {
    FailUsage(
        "--class, --signal-class and --weight go with tables; an analysis "
        "file names its own samples, signals and weights");
  }
  const Input input = session_.Open(given_.tables[0]);
  const AnalysisFile file = ReadAnalysisFile(input);
  analysis_ = file.analysis;
  channels_ = file.channels;
  if (!given_.on.empty()) {
    api::SetKey(analysis_, "on", ParseList(given_.on));
  } else if (!rule_paths.empty()) {
    UseRules(rule_paths);
  } else if (!file.names_features &&
             (channels_.empty() ||
              std::ranges::any_of(channels_, [](const auto& channel) {
                return !channel.names_features && !channel.fixed;
              }))) {
    FailWithoutFeature();
  }
  std::vector<api::Report> sources;
  try {
    sources = SourcesOf(analysis_);
  } catch (const api::Failure& failure) {
    Fail(input.name(), ": ", failure.what());
  }
  for (const api::Report& source : sources) {
    const Names paths = PathsOf(source);
    if (paths.empty()) {
      Fail(input.name(), ": ", Quoted(source.String("name")),
           " has no 'files'");
    }
    RefuseOverwrites(paths, session_.OutputPaths());
  }
}

std::string Simulation::WeightColumn() const {
  if (!given_.weight.empty() || given_.unweighted || !rule_) {
    return given_.weight;
  }
  const api::Report about = About(rule_);
  if (about.String("weight_column").empty() && about.Has("had_weights") &&
      about.Int("had_weights") == 1) {
    FailUsage(
        "the rule was designed with weights; give --weight, or --unweighted if "
        "each row counts once");
  }
  return about.String("weight_column");
}

int Simulation::ChooseColumns(const Header& header) {
  const bool follows_rule = rule_ && given_.on.empty();
  const Names features = follows_rule ? About(rule_).Strings("column_names")
                                      : ParseList(given_.on);
  if (features.empty()) FailWithoutFeature();
  const std::string classes = rule_ && given_.row_class.empty()
                                  ? About(rule_).String("class_column")
                                  : given_.row_class;
  if (classes.empty()) {
    FailUsage(
        "name the column that tells the samples apart with --class, or give "
        "an analysis file");
  }
  analysis_ = api::Make<api::Analysis>(sq_analysis_create);
  api::SetKey(analysis_, "files", {Listed(given_.tables, 3)});
  const std::string weight = WeightColumn();
  api::SetKey(analysis_, "on", features);
  api::SetKey(analysis_, "class", {classes});
  if (!weight.empty()) api::SetKey(analysis_, "weight", {weight});

  // One class is enough for a missing column to show before any row is read.
  // Unused weights are refused below, with the flag that mends it.
  api::SetKey(analysis_, "class_names", {"signal"});
  api::SetKey(analysis_, "signal_class", {"signal"});
  const SourceFiles checked(
      session_,
      api::Make<api::Sums>(sq_sums_create, analysis_,
                           api::Options().Set("unweighted", 1)),
      SourcesOf(analysis_).front(), header, {});

  // From here on, columns have the names that the file gives them.
  Columns used;
  const auto take = [&](const char* key, const Names& names, const char* role) {
    const Columns columns = header.FindAll(names, Text("for --", key));
    used.insert(used.end(), columns.begin(), columns.end());
    api::SetKey(analysis_, key, header.Labels(columns));
    taken_ += Text(taken_.empty() ? "" : "; ", header.named() ? "" : "column ",
                   Listed(header.Labels(columns)), " as ", role);
  };
  take("on", features, features.size() > 1 ? "features" : "the feature");
  take("class", {classes}, "classes");
  const int class_column = used.back();
  if (weight.empty()) {
    RefuseUnusedWeights(session_, header, {}, used);
  } else {
    take("weight", {weight}, "weights");
  }
  return class_column;
}

void Simulation::FindClasses(const Header& header, int column) {
  std::vector<Input> own;
  session_.ranks.Together([&] { own = OpenShare(given_.tables, 0); });
  const ClassWeights found = SumClassWeights(
      session_, RowStream(session_, header, own, {.texts = {column}}));
  session_.ranks.Together([&] {
    if (found.empty()) Fail(Listed(given_.tables, 3), ": there are no rows");
    classes_ = Classes(found, api::Options()
                                  .SetStrings("class_names",
                                              ParseList(given_.class_names))
                                  .AddRule(rule_))
                   .names();
    api::SetKey(analysis_, "class_names", classes_);
    const Names signals = SignalClasses(given_, rule_);
    const std::string known = "the classes are " + Listed(classes_);
    if (signals.empty()) {
      FailUsage("name the signal with --signal-class; ", known);
    }
    api::SetKey(analysis_, "signal_class", signals);
    try {
      SourcesOf(analysis_);
    } catch (const api::Failure& failure) {
      Fail(failure.what(), " (", known, ")");
    }
  });
}

Names Simulation::PathsOf(const api::Report& source) const {
  if (!classes_.empty()) return given_.tables;
  Names paths = source.Strings("files");
  for (std::string& path : paths) path = BesideAnalysis(given_.tables[0], path);
  return paths;
}

std::vector<Input> Simulation::OpenShare(const Names& paths,
                                         size_t earlier) const {
  std::vector<Input> own;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (static_cast<int>((earlier + i) % session_.ranks.size) ==
        session_.ranks.rank) {
      own.push_back(session_.Open(paths[i]));
    }
  }
  return own;
}

void Simulation::Fill(const api::Sums& sums) const {
  std::vector<SourceFiles> sources;
  // Every source is checked before the first is read.
  session_.ranks.Together([&] {
    size_t files = 0;
    for (const api::Report& source : SourcesOf(analysis_)) {
      const Names paths = PathsOf(source);
      RefuseRepeatedFiles(paths);
      sources.emplace_back(session_, sums, source,
                           Header(session_.Open(paths[0]), given_.hints),
                           OpenShare(paths, files));
      files += paths.size();
    }
  });
  session_.ranks.Together([&] {
    for (const SourceFiles& source : sources) source.AddTo(sums);
  });
}

}  // namespace scorequant::cli
