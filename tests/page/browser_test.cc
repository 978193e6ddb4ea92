// The command's pages as headless Chromium reads them, against --json.

#include <algorithm>
#include <cmath>
#include <map>

#include "harness.h"
#include "markup.h"

namespace scorequant::test {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

// From the start of a field's path on the page to its start in the JSON.
using Places = std::map<std::string, std::string>;
const Places kFitPlaces = {{"information", "fit"},
                           {"evaluation.information", "validation"},
                           {"evaluation.interval", "interval"}};
const Places kReportPlaces = {{"evaluation.", ""}};

std::string PointerOf(std::string path, const Places& places) {
  for (const auto& [on_page, in_json] : places) {
    if (!path.starts_with(on_page)) continue;
    path.replace(0, on_page.size(), in_json);
    break;
  }
  std::ranges::replace(path, '.', '/');
  return "/" + path;
}

// To the digits that are shown: four significant ones, or a percentage's own.
void ExpectShows(const std::string& shown, const Outcome& json,
                 const std::string& pointer) {
  SCOPED_TRACE(pointer + " is shown as " + shown);
  const std::string value = json.Json(pointer);
  ASSERT_NE(value, "");
  if (value == "null") {
    EXPECT_THAT(shown, testing::AnyOf("no value", "undetermined"));
  } else if (value.front() == '"') {
    EXPECT_EQ(shown, json.String(pointer));
  } else if (shown.ends_with('%')) {
    const size_t point = shown.find('.');
    const double decimals = point == shown.npos ? 9 : shown.size() - point - 2;
    EXPECT_NEAR(std::stod(shown), 100 * json.Number(pointer),
                0.500001 * std::pow(10, -decimals));
  } else if (value.find_first_of(".e") == value.npos) {
    EXPECT_EQ(shown, value);
  } else {
    EXPECT_NEAR(std::stod(shown), json.Number(pointer),
                5e-4 * std::abs(json.Number(pointer)));
  }
}

class BrowserTest : public CommandTest {
 protected:
  void SetUp() override {
    CommandTest::SetUp();
    if (Shell("command -v chromium").status != 0) GTEST_SKIP() << "no Chromium";
  }

  // Runs the command and the browser, and checks every figure on the page.
  void Open(const std::string& command, const Places& places) {
    json_ = Done(command + " --json --html page.html");
    const Outcome browser = Shell(
        "timeout 120 chromium --headless --no-sandbox --disable-gpu "
        "--disable-background-networking --host-resolver-rules='MAP * "
        "~NOTFOUND' "
        "--user-data-dir=profile --dump-dom \"file://$PWD/page.html\"");
    ASSERT_EQ(browser.status, 0) << browser.err;
    dom_ = browser.out;
    for (const std::string& figure : AllBetween(dom_, "data-field=\"", "<")) {
      const size_t end = figure.find("\">");
      shown_.push_back(PointerOf(figure.substr(0, end), places));
      ExpectShows(figure.substr(end + 2), json_, shown_.back());
    }
    ASSERT_FALSE(shown_.empty());
    EXPECT_THAT(dom_, Not(testing::ContainsRegex("[^a-zA-Z](nan|inf)[^a-z]")));
    for (const char* outside : {"<script", "<link", "src=", "href=", "url("}) {
      EXPECT_THAT(dom_, Not(HasSubstr(outside)));
    }
  }

  std::string Section(const std::string& id) const {
    return Between(dom_, "<section id=\"" + id + "\">", "</section>");
  }
  std::vector<std::string> Sections() const {
    return AllBetween(dom_, "<section id=\"", "\"");
  }

  Outcome json_;
  std::string dom_;
  std::vector<std::string> shown_;  // Pointers into the JSON, in page order.
};

TEST_F(BrowserTest, FitLeadsWithTheHeldOutInterval) {
  WriteSample("s.csv", GaussianSample(1500, 3, 1));
  ASSERT_NO_FATAL_FAILURE(
      Open("fit s.csv --weight w --bins 6 --holdout 0.4 --provenance exact "
           "--level 0.9",
           kFitPlaces));
  EXPECT_EQ(shown_[0], "/interval/corrected_estimate");
  EXPECT_THAT(shown_, IsSupersetOf({"/interval/lower", "/interval/upper",
                                    "/interval/level", "/fit/retention",
                                    "/fit/objective", "/fit/sigma_unbinned/2",
                                    "/fit/sigma_binned/2", "/fit/bin_counts/5",
                                    "/fit/retained_eigenvalues/0"}));
  EXPECT_THAT(Sections(), IsSupersetOf({"score-space", "spectrum", "errors",
                                        "occupancy", "progress"}));
  EXPECT_THAT(Section("headline"), HasSubstr("<b>held-out rows</b>"));
  EXPECT_THAT(Section("headline"), HasSubstr(">Exact<"));
}

TEST_F(BrowserTest, FitOfOneColumnShowsItsEdgesAndOwnsUpToItsRows) {
  WriteSample("s.csv", GaussianSample(500, 1, 2));
  ASSERT_NO_FATAL_FAILURE(Open("fit s.csv --weight w --bins 4", kFitPlaces));
  EXPECT_THAT(shown_, IsSupersetOf({"/fit/retention", "/fit/cuts/0",
                                    "/fit/cuts/2", "/interval/lower"}));
  EXPECT_EQ(shown_[0], "/interval/corrected_estimate");
  EXPECT_THAT(Section("headline"), HasSubstr("<b>fitted rows</b>"));
  EXPECT_THAT(Section("headline"), HasSubstr(">Surrogate<"));
}

TEST_F(BrowserTest, ReportWithTrueScoresLeadsWithWhatIsDelivered) {
  WriteMixture("m.csv");
  // Wrong priors, so that the reported and the delivered retention differ.
  const std::string model =
      " --posteriors p_lo,p_mid,p_hi --priors 1,1,1 --fractions 0.5,0.3,0.2 ";
  Shell("head -n 2001 m.csv > own.csv; sed 2,2001d m.csv > fresh.csv; true");
  Done("fit own.csv" + model + "--bins 5 --rule r.json");
  ASSERT_NO_FATAL_FAILURE(Open("report fresh.csv" + model +
                                   "--rule r.json --truth t0,t1 --class kind "
                                   "--class-names lo,mid,hi --score-error 0.1",
                               kReportPlaces));
  EXPECT_EQ(shown_[0], "/delivered_interval/corrected_estimate");
  EXPECT_THAT(
      shown_,
      IsSupersetOf({"/interval/corrected_estimate", "/gap/lower",
                    "/delivered/sigma_binned/1", "/information/bracket/lower",
                    "/true_retention_floor",
                    "/class_information/ratio/corrected_estimate"}));

  ASSERT_NO_FATAL_FAILURE(Open("report own.csv --rule r.json", kReportPlaces));
  EXPECT_THAT(Section("headline"), HasSubstr("<b>fitted rows</b>"));
  EXPECT_THAT(Section("warnings"), HasSubstr("training_rows"));
}

TEST_F(BrowserTest, DegenerateIntervalShowsItsStatus) {
  const Sample sample = GaussianSample(40, 3, 3);
  Bins labels(40);
  for (int i = 0; i < 40; ++i) labels[i] = i % 2;
  WriteSample("s.csv", sample, labels);
  ASSERT_NO_FATAL_FAILURE(
      Open("report s.csv --weight w --label old", kReportPlaces));
  EXPECT_THAT(Section("headline"), HasSubstr("too_few_cells"));
  EXPECT_THAT(Section("errors"), HasSubstr("undetermined"));
  EXPECT_THAT(Section("warnings"),
              HasSubstr(json_.String("/information/warnings/0/text")));
}

TEST_F(BrowserTest, SweepShowsEveryEntry) {
  WriteSample("s.csv", GaussianSample(1000, 2, 4));
  ASSERT_NO_FATAL_FAILURE(Open(
      "sweep s.csv --weight w --bins 1,3,6,12 --target-retention 0.65", {}));
  EXPECT_EQ(json_.Number("/sweep/smallest_n_bins"), 6);
  EXPECT_EQ(shown_[0], "/sweep/entries/2/retention");
  EXPECT_THAT(shown_, IsSupersetOf({"/sweep/entries/0/reason",
                                    "/sweep/entries/1/retention",
                                    "/sweep/entries/3/training_retention",
                                    "/sweep/entries/3/interval/upper",
                                    "/sweep/smallest_n_bins"}));
  EXPECT_THAT(Section("retention"), HasSubstr("<svg"));
}

TEST_F(BrowserTest, NamesStayText) {
  WriteSample("plain.csv", GaussianSample(200, 2, 5));
  const std::string rows = Read("plain.csv");
  Write("<kbd>.csv",
        "</svg><kbd>&lt;,x' lang='zz,w" + rows.substr(rows.find('\n')));
  ASSERT_NO_FATAL_FAILURE(
      Open("fit '<kbd>.csv' --weight w --bins 4", kFitPlaces));
  EXPECT_THAT(Between(dom_, "<h1>", "</h1>"), HasSubstr("&lt;kbd&gt;.csv"));
  for (const char* id : {"headline", "score-space", "errors"}) {
    EXPECT_THAT(Section(id), HasSubstr(">&lt;/svg&gt;&lt;kbd&gt;&amp;lt;"));
    EXPECT_THAT(Section(id), HasSubstr("x' lang='zz<"));
  }
  EXPECT_THAT(dom_, Not(HasSubstr("</kbd>")));
  EXPECT_THAT(dom_, Not(HasSubstr("lang=\"zz")));
}

}  // namespace
}  // namespace scorequant::test
