#include "summary/design.h"

#include <algorithm>
#include <cmath>

#include "commands/commands.h"
#include "design/designer.h"
#include "design/outputs.h"
#include "design/rule_files.h"
#include "html/design_page.h"
#include "io/error.h"

namespace scorequant::cli {
namespace {

struct RuleOutput {
  std::string channel;  // Empty if it is the only one.
  std::string path;
  std::unique_ptr<Output> file;
};

std::vector<RuleOutput> CreateRuleFiles(Session& session,
                                        const Simulation& simulation) {
  const Arguments& given = session.arguments;
  std::vector<RuleOutput> rules;
  if (given.rule_output.empty() || !session.leads()) return rules;
  if (simulation.channels().size() <= 1) {
    rules.push_back({"", given.rule_output, session.Create(given.rule_output)});
    return rules;
  }
  if (IsStandardOutput(given.rule_output)) {
    FailUsage(
        "each channel has a rule of its own, so --rule needs a file name");
  }
  Names outputs = {given.workspace, given.html};
  for (const AnalysisFile::Channel& channel : simulation.channels()) {
    outputs.push_back(ChannelRulePath(given.rule_output, channel.name));
    rules.push_back({channel.name, outputs.back(), nullptr});
  }
  RefuseOverwrites(simulation.InputPaths(), outputs);
  for (RuleOutput& rule : rules) {
    RefuseAnotherKind("--rule", rule.path, FileKind::kRule);
    rule.file = session.Create(rule.path);
  }
  return rules;
}

// With a NaN for each slash, as the library takes a grid.
std::vector<double> GivenEdges(const Arguments& given) {
  const Names features = ParseList(given.on);
  const auto lists = std::ranges::count(given.edges, '/') + 1;
  if (!given.edges.empty() && lists < std::ssize(features)) {
    FailUsage("--edges needs a list for each of ", Listed(features),
              ", as in 0.5,0.8/120,130");
  }
  std::vector<double> edges;
  for (std::string_view rest = given.edges;;) {
    const size_t slash = rest.find('/');
    const auto own = ParseNumbers(rest.substr(0, slash));
    if (!own) FailUsage("--edges takes numbers, not ", Quoted(given.edges));
    edges.insert(edges.end(), own->begin(), own->end());
    if (slash == rest.npos) return edges;
    edges.push_back(NAN);
    rest.remove_prefix(slash + 1);
  }
}

}  // namespace

void RunDesign(Session& session) {
  const Arguments& given = session.arguments;
  const std::vector<double> edges = GivenEdges(given);
  Simulation simulation(session);
  std::unique_ptr<Output> workspace_file, page_file;
  std::vector<RuleOutput> rules;
  session.ranks.Together([&] {
    workspace_file = session.Create(given.workspace);
    page_file = session.Create(given.html);
    rules = CreateRuleFiles(session, simulation);
  });

  Designer designer(session, simulation);
  const api::Design design =
      edges.empty() ? designer.Search(given.bins) : designer.FromEdges(edges);

  session.ranks.Together([&] {
    const auto report = api::Make<api::Report>(sq_design_report, design);
    const Summary summary = SummaryOfDesign(report, simulation.taken());
    std::vector<WholeFile> files = {
        {workspace_file, workspace_file ? WorkspaceOf(design) : ""},
        {page_file,
         page_file ? DesignPage(Listed(given.tables, 3), report) : ""}};
    Names paths;
    for (const RuleOutput& rule : rules) {
      files.push_back({rule.file, RuleTextOf(design, rule.channel)});
      paths.push_back(rule.path);
    }
    WriteAllOrNone(files);
    session.Show(summary, JsonObject({{"design", report}}));
    if (paths.size() > 1) {
      session.console.Note("wrote the rules " + Listed(paths));
    }
  });
}

}  // namespace scorequant::cli
