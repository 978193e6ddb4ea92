#include "design/designer.h"

#include <algorithm>
#include <cmath>

namespace scorequant::cli {

Designer::Designer(Session& session, Simulation& simulation)
    : session_(session), simulation_(simulation) {
  session.ranks.Together([&] {
    options_ = session.Options({"design", "fit", "templates"});
    session.console.Attach(options_);
    if (session.ranks.join) session.ranks.join(options_);
  });
}

api::Design Designer::Search(int32_t bins) {
  if (!sums_) sums_ = Filled({});
  return Finished(
      api::Make<api::Design>(sq_design_create, sums_, bins, options_));
}

api::Design Designer::FromEdges(const std::vector<double>& edges) const {
  const bool grid =
      std::ranges::any_of(edges, [](double edge) { return std::isnan(edge); });
  return Finished(api::Make<api::Design>(
      sq_design_from_edges, Filled(grid ? std::vector<double>() : edges),
      edges.data(), std::ssize(edges), options_));
}

api::Design Designer::FromRules(const Names& paths) {
  const std::vector<api::Rule> rules = simulation_.UseRules(paths);
  // Sums that keep the rules' edges apart need no second pass.
  std::vector<double> edges;
  for (const api::Rule& rule : rules) {
    const auto about = api::Make<api::Report>(sq_rule_report, rule);
    if (about.Int("n_columns") > 1 || !about.Has("edges")) continue;
    const std::vector<double> own = about.Doubles("edges");
    edges.insert(edges.end(), own.begin(), own.end());
  }
  const std::vector<const sq_rule*> given(rules.begin(), rules.end());
  return Finished(api::Make<api::Design>(sq_design_from_rule, Filled(edges),
                                         given.data(), std::ssize(given),
                                         options_));
}

api::Sums Designer::Filled(const std::vector<double>& exact_edges) const {
  api::Sums sums;
  session_.ranks.Together([&] {
    sums = api::Make<api::Sums>(
        sq_sums_create, simulation_.analysis(),
        session_.Options({"design"})
            .SetDoubles("exact_edges", exact_edges)
            .Set("unweighted", session_.arguments.unweighted));
  });
  simulation_.Fill(sums);
  return sums;
}

api::Design Designer::Finished(api::Design design) const {
  while (true) {
    api::Sums sums;
    session_.ranks.Together(
        [&] { sums = api::Make<api::Sums>(sq_design_next_pass, design); });
    if (!sums) return design;
    simulation_.Fill(sums);
    design = api::Make<api::Design>(sq_design_resume, design, sums, options_);
  }
}

}  // namespace scorequant::cli
