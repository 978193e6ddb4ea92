// The user's samples and model: an analysis file, or tables with classes.

#ifndef SCOREQUANT_TOOLS_CLI_DESIGN_SIMULATION_H_
#define SCOREQUANT_TOOLS_CLI_DESIGN_SIMULATION_H_

#include <string>
#include <vector>

#include "data/header.h"
#include "design/analysis_file.h"
#include "design/handles.h"
#include "session.h"

namespace scorequant::cli {

// Every rank makes the same calls.
class Simulation {
 public:
  // What the flags leave open about features, classes and weights is taken from
  // the rules at `rule_paths`.
  explicit Simulation(Session& session, const Names& rule_paths = {});

  const api::Analysis& analysis() const { return analysis_; }
  const std::vector<AnalysisFile::Channel>& channels() const {
    return channels_;
  }
  Names InputPaths() const;

  // Loads rules, and makes their features those of the analysis.
  std::vector<api::Rule> UseRules(const Names& paths);

  // Adds this rank's share of the files.
  void Fill(const api::Sums& sums) const;

  // The columns that were taken from tables, in words. Empty for an analysis
  // file, which names them itself.
  const std::string& taken() const { return taken_; }

 private:
  bool NamesAnalysisFile() const;
  void ReadFile(const Names& rule_paths);
  // Sets every key but the classes, and returns the column that has those.
  int ChooseColumns(const Header& header);
  std::string WeightColumn() const;
  void FindClasses(const Header& header, int column);
  Names PathsOf(const api::Report& source) const;
  // Of files that follow `earlier` others.
  std::vector<Input> OpenShare(const Names& paths, size_t earlier) const;

  Session& session_;
  const Arguments& given_;
  api::Analysis analysis_;
  std::vector<AnalysisFile::Channel> channels_;
  api::Rule rule_;  // For tables, if one is given.
  Names classes_;   // Only for tables.
  std::string taken_;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_DESIGN_SIMULATION_H_
