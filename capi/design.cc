#include "capi/design.h"

#include <utility>

#include "capi/analysis.h"
#include "capi/call.h"
#include "capi/options/bin_options.h"
#include "capi/reports/design.h"
#include "design/comparison.h"
#include "design/design_rule.h"
#include "design/diagnosis.h"
#include "design/omissions.h"
#include "design/workspace.h"
#include "numerics/random.h"

namespace scorequant::capi {
namespace {

design::DesignRequest ReadDesignRequest(const Call& call,
                                        const design::FitModel& model) {
  const sq_options& options = call.options();
  design::DesignRequest request;
  request.floors = TemplateFloors(options);
  if (const std::string shape = options.String("shape"); shape != "auto")
    request.shape = design::ShapeNamed(shape);
  request.floor_samples = options.Selection(
      "floor_classes", model.SampleNames(),
      static_cast<int>(model.samples.size()), call.index_base());
  request.smoothing = options.Double("smoothing");
  request.tolerance = options.Double("sigma_tolerance");
  request.resamples = static_cast<int>(options.Int("resamples"));
  request.seed = options.Int("seed");
  return request;
}

uint64_t HashOfRequest(const design::DesignRequest& request) {
  uint64_t hash = Hash(0, request.most_bins);
  if (request.edges)
    hash = Hash(hash, FingerprintOf(GridRule::Of({*request.edges})));
  for (const Rule& rule : request.rules)
    hash = Hash(hash, FingerprintOf(rule.kind));
  return hash;
}

// Calls make(sums) with the sums of all ranks.
sq_design DesignOfAllRanks(Call& call, const design::Sums& own,
                           const std::string& channel_name, const auto& make) {
  Ranks& ranks = call.context().ranks();
  ranks.RequireSame(Hash(own.model()->Fingerprint(), own.kept_rows()),
                    "the analysis");
  design::Design made =
      ranks.distributed() ? make(own.Gathered(ranks)) : make(own);
  // Unlike processors may round a logarithm differently.
  uint64_t hash = made.finished() ? 1 : 0;
  for (const RuleKind& rule : made.finished()
                                  ? made.chosen.rules
                                  : made.plan.proposals.front().rules) {
    hash = Hash(hash, FingerprintOf(rule));
  }
  ranks.RequireSame(hash, "the best bins");
  design::Names names = made.model->ChannelNames();
  if (names.front().empty())
    names.front() = channel_name.empty() ? "channel" : channel_name;
  std::optional<std::string> workspace;
  if (made.finished())
    workspace = DesignWorkspace(*made.model, made.chosen, names);
  return {std::move(made), std::move(workspace), call.index_base(),
          std::move(names)};
}

Scope DesignScope(const sq_sums* sums, const sq_options* options) {
  return {options, nullptr, sums != nullptr ? sums->index_base : 0, true};
}

// `complete` adds what the call itself asks for to the request.
int32_t CreateDesign(const sq_sums* sums, const sq_options* options,
                     sq_design** out, sq_error* error, const auto& complete) {
  return Create(out, error, DesignScope(sums, options), [&](Call& call) {
    const design::Sums& own = Require(sums, "sums").sums;
    design::DesignRequest request = ReadDesignRequest(call, *own.model());
    complete(request);
    for (const Rule& rule : request.rules) {
      if (!rule.on_features()) continue;  // That is refused below.
      if (call.options().Int("unweighted") == 0)
        design::RequireWeightsOfRule(rule, own);
      if (call.options().String("channel_name").empty())
        design::RequireChannelOfRule(rule, *own.model());
    }
    call.context().ranks().RequireSame(HashOfRequest(request), "the bins");
    return DesignOfAllRanks(call, own, call.options().String("channel_name"),
                            [&](const design::Sums& all) {
                              return design::MakeDesign(call.context(), all,
                                                        request);
                            });
  });
}

const sq_design& Finished(const sq_design* handle, const char* what) {
  const sq_design& made = Require(handle, what);
  if (!made.design.finished()) {
    Fail(Status::kNotAvailable,
         "the design is not finished, since its exact yields need another pass "
         "over the rows; see sq_design_next_pass");
  }
  return made;
}

}  // namespace
}  // namespace scorequant::capi

namespace capi = scorequant::capi;

int32_t sq_design_create(const sq_sums* sums, int32_t n_bins,
                         const sq_options* options, sq_design** out,
                         sq_error* error) {
  return capi::CreateDesign(sums, options, out, error, [&](auto& request) {
    capi::CheckMostBins(n_bins);
    request.most_bins = n_bins;
  });
}

int32_t sq_design_from_edges(const sq_sums* sums, const double* edges,
                             int64_t n_edges, const sq_options* options,
                             sq_design** out, sq_error* error) {
  return capi::CreateDesign(sums, options, out, error, [&](auto& request) {
    const auto given = capi::InputArray(edges, n_edges, "edges");
    request.edges.emplace(given.begin(), given.end());
  });
}

int32_t sq_design_from_rule(const sq_sums* sums, const sq_rule* const* rules,
                            int64_t n_rules, const sq_options* options,
                            sq_design** out, sq_error* error) {
  return capi::CreateDesign(sums, options, out, error, [&](auto& request) {
    for (const sq_rule* rule : capi::InputArray(rules, n_rules, "rules")) {
      request.rules.push_back(capi::Require(rule, "a rule of rules").rule);
    }
    if (n_rules == 0)
      Fail(scorequant::Status::kInvalidArgument, "there are no rules to judge");
  });
}

int32_t sq_design_next_pass(const sq_design* design, sq_sums** out,
                            sq_error* error) {
  return capi::Run(error, {}, [&](capi::Call&) {
    capi::Require(out, "out") = nullptr;
    const sq_design& made = capi::Require(design, "design");
    if (!made.design.finished())
      *out = new sq_sums{NextPass(made.design), made.index_base};
  });
}

int32_t sq_design_resume(const sq_design* design, const sq_sums* sums,
                         const sq_options* options, sq_design** out,
                         sq_error* error) {
  return capi::Create(
      out, error, capi::DesignScope(sums, options), [&](capi::Call& call) {
        const sq_design& made = capi::Require(design, "design");
        return capi::DesignOfAllRanks(
            call, capi::Require(sums, "sums").sums, made.channel_names.front(),
            [&](const auto& all) {
              return ResumeDesign(call.context(), made.design, all);
            });
      });
}

int32_t sq_design_report(const sq_design* design, sq_report** out,
                         sq_error* error) {
  return capi::Create(out, error, {}, [&](capi::Call&) {
    const sq_design& made = capi::Finished(design, "design");
    return capi::DesignReport(made.design, made.channel_names, made.index_base);
  });
}

int32_t sq_design_rule(const sq_design* design, sq_rule** out,
                       sq_error* error) {
  return capi::Create(out, error, {}, [&](capi::Call&) {
    const sq_design& made = capi::Finished(design, "design");
    if (made.design.channels.size() > 1) {
      Fail(scorequant::Status::kInvalidArgument, "the design has ",
           made.design.channels.size(),
           " channels, and a rule for each; ask for that of one channel");
    }
    return sq_rule{RuleOfDesign(made.design, 0), made.index_base};
  });
}

int32_t sq_design_channel_rule(const sq_design* design, const char* channel,
                               sq_rule** out, sq_error* error) {
  return capi::Create(out, error, {}, [&](capi::Call&) {
    const sq_design& made = capi::Finished(design, "design");
    const int found = scorequant::design::FindName(
        &capi::Require(channel, "channel"), made.channel_names, "channel");
    return sq_rule{RuleOfDesign(made.design, found), made.index_base};
  });
}

int32_t sq_design_workspace(const sq_design* design, const char** text,
                            sq_error* error) {
  const capi::Scope scope{.index_base =
                              design != nullptr ? design->index_base : 0};
  return capi::Run(error, scope, [&](capi::Call&) {
    capi::Require(text, "text") = nullptr;
    const auto& workspace = capi::Finished(design, "design").workspace;
    if (!workspace) {
      Fail(scorequant::Status::kNotAvailable, "there is no workspace, since ",
           scorequant::design::BinWithoutYield(design->design),
           " has no positive yield; merge it with a neighbour");
    }
    *text = workspace->c_str();
  });
}

int32_t sq_design_compare(const sq_design* design_a, const sq_design* design_b,
                          sq_report** out, sq_error* error) {
  return capi::Create(out, error, {}, [&](capi::Call& call) {
    const auto& a = capi::Finished(design_a, "design_a").design;
    const auto& b = capi::Finished(design_b, "design_b").design;
    const auto compared = CompareDesigns(a, b);
    sq_report report = call.NewReport();
    report.AddDoubles("sigma_a", a.chosen.errors.forecast, "A's errors");
    report.AddDoubles("sigma_b", b.chosen.errors.forecast, "B's errors");
    report.AddDoubles("ratio", compared.ratio, "A's errors over B's");
    report.AddDoubles("ratio_error", compared.uncertainty,
                      "The standard error of each ratio");
    report.AddString("verdict", VerdictOf(compared),
                     "a_smaller or b_smaller if every ratio says so by two "
                     "standard errors, and otherwise undecided");
    return report;
  });
}

void sq_design_destroy(sq_design* design) { delete design; }
