// An analysis in TOML. The library knows the keys; this only passes them on.

#ifndef SCOREQUANT_TOOLS_CLI_DESIGN_ANALYSIS_FILE_H_
#define SCOREQUANT_TOOLS_CLI_DESIGN_ANALYSIS_FILE_H_

#include <string>
#include <vector>

#include "design/handles.h"
#include "io/input.h"
#include "io/strings.h"

namespace scorequant::cli {

struct AnalysisFile {
  struct Channel {
    std::string name;
    bool names_features = false;
    bool fixed = false;  // Whether it has the key `edges`.
  };

  api::Analysis analysis;
  bool names_features = false;  // Whether it has the key `on`.
  std::vector<Channel> channels;
};

bool HasTomlSuffix(const std::string& path);

// Whether it is well-formed and has a key, whatever the keys are.
bool HoldsToml(Input input);

// An error gives the line and the column.
AnalysisFile ReadAnalysisFile(Input input);

// The path of a file that is named in the analysis at `analysis_path`.
std::string BesideAnalysis(const std::string& analysis_path,
                           const std::string& file);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_DESIGN_ANALYSIS_FILE_H_
