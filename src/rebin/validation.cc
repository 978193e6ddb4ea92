#include "rebin/validation.h"

#include <map>
#include <utility>

#include "design/analysis.h"
#include "rebin/merge_workspace.h"
#include "rebin/workspace_model.h"

namespace scorequant::rebin {

JointFit ValidationFit(const Workspace& validation, const Workspace& workspace,
                       const std::string& measurement,
                       const std::vector<std::string>& interest,
                       Monitor& monitor) {
  const int number =
      validation.measurements.size() == 1
          ? 0
          : design::FindName(measurement, NamesOf(validation.measurements),
                             "measurement", Status::kInvalidData);
  const WorkspaceModel model(validation, validation.measurements[number],
                             interest, {});
  std::map<std::string, Block> unpaired;
  std::vector<Block> blocks = model.Blocks();
  for (size_t c = 0; c < blocks.size(); ++c) {
    unpaired[validation.channels[c].name] = std::move(blocks[c]);
  }
  blocks.clear();
  for (const Channel& channel : workspace.channels) {
    auto found = unpaired.extract(channel.name);
    if (!found) {
      Fail(Status::kInvalidData, "it lacks the channel ", Quoted(channel.name));
    }
    blocks.push_back(std::move(found.mapped()));
    if (blocks.back().cells.rows() != channel.bins()) {
      Fail(Status::kInvalidData, "its channel ", Quoted(channel.name), " has ",
           Counted(blocks.back().cells.rows(), "bin"), " but must have the ",
           channel.bins(), " of the workspace to merge");
    }
  }
  if (!unpaired.empty()) {
    Fail(Status::kInvalidData, "its channel ", Quoted(unpaired.begin()->first),
         " is not in the workspace to merge");
  }
  return {model.parameters(), std::move(blocks), monitor};
}

std::string MergedLike(const Workspace& validation, const Workspace& workspace,
                       const Merging& merging) {
  std::map<std::string_view, const cuts::Cuts*> by_name;
  for (size_t c = 0; c < merging.size(); ++c)
    by_name[workspace.channels[c].name] = &merging[c];
  Merging own;
  for (const Channel& channel : validation.channels)
    own.push_back(*by_name.at(channel.name));
  return MergeWorkspace(validation, own);
}

}  // namespace scorequant::rebin
