// Choosing the columns, and the options that describe them.

#include "data/source.h"

#include <algorithm>
#include <utility>

#include "data/names.h"
#include "data/outside_information.h"
#include "io/error.h"

namespace scorequant::cli {

Source::Source(Session& session, api::Rule rule, bool rule_first)
    : session_(session), rule_(std::move(rule)) {
  const Arguments& given = session.arguments;
  std::vector<Input> files;
  session.ranks.Together([&] {
    if (rule_) about_rule_ = api::Make<api::Report>(sq_rule_report, rule_);
    header_ = Header(session.Open(given.tables[0]), given.hints);
    ChooseColumns(rule_first);
    outside_information_ = ReadOutsideInformation(session, scores_);
    files = session.Open(ShareOf(given.tables));
    for (const Input& file : session.Open(ShareOf(given.validation))) {
      files.push_back(file);
    }
  });
  if (!class_.empty()) {
    classes_ = Classes(session, RowStream(session, header_, files, class_),
                       ModelClasses());
  }
}

void Source::ChooseColumns(bool rule_first) {
  const Arguments& given = session_.arguments;
  Columns claimed;
  const auto claim = [&](const Names& names, const char* purpose) {
    Columns columns = header_.FindAll(names, purpose);
    claimed.insert(claimed.end(), columns.begin(), columns.end());
    return columns;
  };
  if (!given.weight.empty()) weight_ = claim({given.weight}, "for --weight");
  if (!given.row_class.empty())
    class_ = claim({given.row_class}, "for --class");
  truth_ = claim(ParseList(given.truth), "for --truth");
  std::vector<Binning> binnings = given.binnings;
  if (given.initial_labels) binnings.push_back(*given.initial_labels);
  for (const Binning& binning : binnings) {
    if (binning.kind == Binning::Kind::kColumn)
      claim({binning.text}, "of bins");
  }
  scores_ = ChooseScores(session_, header_, claimed, rule_, rule_first);
  const auto weight = MatchName("weight", header_.names());
  if (weight && weight_.empty() && given.weighs &&
      std::ranges::count(scores_.columns, *weight) == 0) {
    session_.console.Note(Text("every row has weight 1; to use the column ",
                               Quoted(header_.Label(*weight)),
                               ", give --weight"));
  }
  if (scores_.count > SQ_MAX_COLUMNS) {
    Fail(header_.file(), ": ", scores_.count, " columns are past the limit of ",
         SQ_MAX_COLUMNS, "; a table has one row per event");
  }
}

Names Source::ModelClasses() const {
  const api::Report& recipe = scores_.recipe;
  if (!recipe || recipe.String("transform_input") == "central") return {};
  Names inputs = recipe.Strings("input_names");
  Names names(recipe.Int("n_inputs"));
  for (size_t c = 0; c < names.size(); ++c) {
    names[c] = inputs.empty() ? Text(c) : Stem(inputs[c]);
    if (std::ranges::count(names, names[c]) > 1) return inputs;
  }
  return names;
}

// Consecutive files, so that rank order is row order.
Names Source::ShareOf(const Names& paths) const {
  const auto start = [&, size = session_.ranks.size](int rank) {
    return paths.begin() + (rank * std::ssize(paths) + size - 1) / size;
  };
  return {start(session_.ranks.rank), start(session_.ranks.rank + 1)};
}

std::string Source::Taken() const {
  std::string text = Listed(header_.Labels(scores_.columns));
  if (!header_.named()) text = "columns " + text;
  text += " as " + (scores_.transform ? scores_.recipe.String("transform_input")
                                      : "scores");
  if (!truth_.empty()) {
    text += Text("; ", Listed(header_.Labels(truth_)), " as true scores");
  }
  if (!weight_.empty()) {
    text += Text("; ", header_.named() ? "" : "column ",
                 header_.Label(weight_[0]), " as weights");
  }
  if (!outside_information_.empty()) text += "; with outside information";
  return text;
}

void Source::MeasureAs(const api::Rule& rule) {
  about_rule_ = api::Make<api::Report>(sq_rule_report, rule);
}

// Among scores that are not the rule's own, only names can tell.
std::vector<int64_t> Source::RulesInterest() const {
  std::vector<int64_t> interest = about_rule_.Ints("interest");
  if (rule_) return interest;
  const Names names = about_rule_.Strings("column_names");
  for (int64_t& column : interest) {
    const auto here =
        names.empty() ? std::nullopt : MatchStem(names[column], scores_.names);
    if (!here) return {};
    column = *here;
  }
  return interest;
}

api::Options Source::CallOptions(std::initializer_list<std::string_view> topics,
                                 double share) const {
  const Vocabulary vocabulary{scores_.names, classes_.names(),
                              classes_.names()};
  api::Options options = session_.Options(topics, vocabulary);
  session_.console.Attach(options);
  if (about_rule_ && !session_.Given("criterion")) {
    options.Set("criterion", about_rule_.String("criterion"));
  }
  if (about_rule_ && !session_.Given("interest")) {
    options.SetInts("interest", RulesInterest());
  }
  std::vector<double> outside = outside_information_;
  for (double& element : outside) element *= share;
  options.SetDoubles("outside_information", outside);

  // The model of plain scores, for the information found from classes.
  if (scores_.transform || class_.empty()) return options;
  for (const LibraryFlag& flag : session_.arguments.library) {
    if (flag.topic == "transform") SetFlag(flag, vocabulary, options);
  }
  return options;
}

api::Options Source::WeightOptions() const {
  api::Options options = session_.Options({});
  if (about_rule_ && !weight_.empty()) {
    options.Set("weight_kind", about_rule_.String("weight_kind"));
  }
  for (const LibraryFlag& flag : session_.arguments.library) {
    if (flag.name == "weight_kind") SetFlag(flag, {}, options);
  }
  return options;
}

api::Options Source::SharedWeightOptions() const {
  api::Options options = WeightOptions();
  if (session_.ranks.join) session_.ranks.join(options);
  return options;
}

api::Options Source::TableOptions(const Batch& batch) const {
  api::Options options = WeightOptions();
  // Scores that a rule is applied to are taken to be of the kind it knows.
  if (rule_ && (!scores_.transform || session_.arguments.inputs.empty())) {
    for (const char* name :
         {"provenance", "model", "description", "parameterization"}) {
      options.Set(name, about_rule_.String(name));
    }
    options.SetDoubles("reference_point",
                       about_rule_.Doubles("reference_point"));
  }
  for (const LibraryFlag& flag : session_.arguments.library) {
    if (flag.topic == "table") SetFlag(flag, {}, options);
  }
  if (rule_ && scores_.recipe &&
      about_rule_.String("provenance") == "estimated_ratio") {
    options.Set("provenance", "estimated_ratio");
  }
  options.SetStrings("column_names", scores_.names)
      .SetStrings("class_names", classes_.names())
      .SetInts("classes", batch.classes)
      .Set("row_offset", batch.first_row);
  return options;
}

}  // namespace scorequant::cli
