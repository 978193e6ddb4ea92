// Files as people have them.

#include <algorithm>
#include <cmath>
#include <random>

#include "harness.h"
#include "io/error.h"
#include "io/table_reader.h"

namespace scorequant::test {
namespace {

using testing::HasSubstr;

const std::string kClean = "a,b,w\n1.5,0.25,1\n-1,1.5,2\n0.5,-2,1\n2,1,0.5\n";
const std::vector<double> kByRow = {1.5, 0.25, 1, -1, 1.5, 2,
                                    0.5, -2,   1, 2,  1,   0.5};
const std::vector<double> kByColumn = {1.5, -1, 0.5, 2, 0.25, 1.5,
                                       -2,  1,  1,   2, 1,    0.5};

struct Form {
  const char* name;
  std::string bytes;
  std::string flags = "--weight w";
};

void PrintTo(const Form& form, std::ostream* out) { *out << form.name; }

std::string NpyOf(const std::string& type, const std::string& order,
                  const std::string& shape, const std::string& data) {
  return NpyBytes("{'descr': '" + type + "', 'fortran_order': " + order +
                      ", 'shape': (" + shape + "), }",
                  data);
}

std::string ByteSwapped(std::string doubles) {
  for (auto at = doubles.begin(); at != doubles.end(); at += 8)
    std::reverse(at, at + 8);
  return doubles;
}

const Form kForms[] = {
    {"Tabs", "a\tb\tw\n1.5\t0.25\t1\n-1\t1.5\t2\n0.5\t-2\t1\n2\t1\t0.5\n"},
    {"Semicolons", "a;b;w\n1.5;0.25;1\n-1;1.5;2\n0.5;-2;1\n2;1;0.5\n"},
    {"DecimalCommas", "a;b;w\n1,5;0,25;1\n-1;1,5;2\n0,5;-2;1\n2;1;0,5\n"},
    {"BlanksAndDecimalCommas",
     "a b w\n1,5 0,25 1\n-1 1,5 2\n0,5 -2 1\n2 1 0,5\n"},
    {"QuotedDecimalCommas",
     "a,b,w\n\"1,5\",\"0,25\",1\n-1,\"1,5\",2\n\"0,5\",-2,1\n2,1,\"0,5\"\n"},
    {"BlanksAroundQuotes",
     " \"a\" ,\t\"b\",\" w\"\n "
     "\"1.5\"\t,0.25,1\n-1,1.5,2\n0.5,-2,1\n2,1,0.5\n"},
    {"Excel",
     "\xef\xbb\xbf"
     "a,b,w\r\n1.5,0.25,1\r\n-1,1.5,2\r\n0.5,-2,1\r\n2,1,0.5\r\n,,\r\n"},
    {"SeparatorLine", "sep=,\n" + kClean},
    {"OldMac", "a,b,w\r1.5,0.25,1\r-1,1.5,2\r0.5,-2,1\r2,1,0.5"},
    {"RWriteCsv",
     "\"\",\"a\",\"b\",\"w\"\n\"1\",1.5,0.25,1\n\"2\",-1,1.5,2\n\"3\",0.5,-2,"
     "1\n\"4\",2,1,0.5\n"},
    {"RWriteCsv2",
     "\"\";\"a\";\"b\";\"w\"\n\"1\";1,5;0,25;1\n\"2\";-1;1,5;2\n\"3\";0,5;-2;"
     "1\n\"4\";2;1;0,5\n"},
    {"RWriteTable",
     "\"a\" \"b\" \"w\"\n\"1\" 1.5 0.25 1\n\"7\" -1 1.5 2\n\"8\" 0.5 -2 "
     "1\n\"9\" 2 1 0.5\n"},
    {"RWriteTableUnquoted",
     "a\tb\tw\n7\t1.5\t0.25\t1\n2\t-1\t1.5\t2\n8\t0.5\t-2\t1\n9\t2\t1\t0.5\n"},
    {"Pandas", ",a,b,w\n0,1.5,0.25,1\n1,-1,1.5,2\n2,0.5,-2,1\n3,2,1,0.5\n"},
    {"PandasTwice",
     ",Unnamed: "
     "0,a,b,w\n0,0,1.5,0.25,1\n1,1,-1,1.5,2\n2,2,0.5,-2,1\n3,3,2,1,0.5\n"},
    {"PandasWithoutNames",
     ",0,1,2\n0,1.5,0.25,1\n1,-1,1.5,2\n2,0.5,-2,1\n3,2,1,0.5\n", "--weight 2"},
    {"Savetxt",
     "# a b w\n1.5e+00 2.5e-01 1e+00\n-1e+00 1.5e+00 2e+00\n"
     "5e-01 -2e+00 1e+00\n2e+00 1e+00 5e-01\n"},
    {"SavetxtWithCommas", "# by hand\n# " + kClean},
    {"SavetxtWithNamesFirst", "# a,b,w\n# made by toy.py\n" + kClean.substr(6)},
    {"Fortran",
     "   1.5D+00   2.5D-01   1.0D+00\n  -1.0D+00   0.15+001   2.0d0\n"
     "   .5  -2.   +1\n   2.0000   1.0000  0.50000\n",
     "--weight 2"},
    {"NoHeader", kClean.substr(6), "--columns 0,1 --weight 2"},
    {"Titles", "Scores of run 7\nExported,2024-01-31\n\n" + kClean},
    {"PaddedTitle", "Scores,,\n" + kClean},
    {"CommentsAndEmptyRows",
     "# it's 5\" wide\na,b,w\n1.5,0.25,1\n\n# 9,9,9\n-1,1.5,2\n  "
     "\n,,\n0.5,-2,1\n2,1,0.5\n\n"},
    {"LetterCaseAndSpaces",
     "A , B , W \n1.5, 0.25, 1\n-1, 1.5, 2\n0.5, -2, 1\n2, 1, 0.5\n"},
    {"TrailingSeparator",
     "a,b,w,\n1.5,0.25,1,\n-1,1.5,2,\n0.5,-2,1,\n2,1,0.5,\n"},
    {"TextOverLines",
     "\"a, or "
     "\"\"x\"\"\",b,w,note\n1.5,0.25,1,\"two\nlines\"\n-1,1.5,2,\n0.5,-2,1,x;"
     "y\n2,1,0.5,\n",
     "--columns 0,b --weight w"},
    {"StatedHeader", "x,y,z\n" + kClean, "--header-line 2 --weight w"},
    {"Npy", NpyOf("<f8", "False", "4, 3", BytesOf(kByRow)), "--weight 2"},
    {"NpyBigEndian",
     NpyOf(">f8", "False", "4, 3", ByteSwapped(BytesOf(kByRow))), "--weight 2"},
    {"NpyFloatByColumn",
     NpyOf("<f4", "True", "4, 3",
           BytesOf(std::vector<float>(kByColumn.begin(), kByColumn.end()))),
     "--weight 2"},
};

class FormTest : public CommandTest,
                 public testing::WithParamInterface<Form> {};

// F = sum w s s' of the clean rows, worked out by hand.
TEST_P(FormTest, GivesTheCleanFilesRows) {
  Write("t", GetParam().bytes);
  Write("bins", "bin\n0\n1\n2\n0\n");
  const Outcome report =
      Done("report - --labels bins --json <t " + GetParam().flags);
  EXPECT_EQ(report.Json("/information/fisher_unbinned"),
            "[[6.5,-2.625],[-2.625,9.0625]]");
  EXPECT_THAT(report.Numbers("/information/bin_weights"),
              testing::ElementsAre(1.5, 2, 1));
}

INSTANTIATE_TEST_SUITE_P(Files, FormTest, testing::ValuesIn(kForms),
                         testing::PrintToStringParamName());

using FilesTest = CommandTest;

TEST_F(FilesTest, RefusalsNameThePlaceAndTheCause) {
  const std::string npy_data = BytesOf(kByRow);
  const std::pair<std::string, const char*> cases[] = {
      {"a,b\n1.5,2\n\n3,x\n", "t, line 4, column 'b': 'x' is not a number"},
      {"a,b\n1.5,\n3,4\n", "line 2, column 'b': the value is missing"},
      {"a,b\nNA,NA\n3,4.5\n", "line 2, column 'a': 'NA' is not a number"},
      {"a,b\n1.5,1e999\n", "'1e999' is not finite"},
      {"a\n#DIV/0!\n1.5\n", "line 2, column 'a': '#DIV/0!' is not a number"},
      {"a\n1.5\n\"\"\n2\n", "line 3, column 'a': the value is missing"},
      {"a,b\n1.5,2\n#3,4\n", "line 3: '#3' may start a row or a comment"},
      {"a,b\n1.5,2\n3\n", "line 3 has 1 field, but the header has 2"},
      {"a,b\n1.5,2\na,b\n3,4\n", "line 3, column 'a': 'a' is not a number"},
      {"a,b\nkg,m\n1.5,2\n", "lines 1 and 2 both have no numbers"},
      {"a,b\n1.5,\"2\n3,4\n", "line 2: a quote is never closed"},
      {"a,b\n1.5,2\n3,\"4\"5\n", "line 3: a quote is out of place"},
      {"a,b\n1.5,2\n3,4\"5\"\n", "line 3: a quote is out of place"},
      {"a,b\n1.5,2\n3,\"4\" \"5\"\n", "line 3: a quote is out of place"},
      {"a,b\n1.5,2\n3,\"4\"\",5\"\n", "'4\",5' is not a number"},
      {"a\tb\n1,234\t2\n5\t6\n", "'1,234' has a comma"},
      {"a;b\n1,5;2,5\n1.234;6\n", "line 3, column 'a': '1.234' has a point"},
      {"\"a\"\n1,5\n2,25\n", "the commas may be decimal marks"},
      {"0,1\n1.5,2\n3,4\n", "the column names that pandas makes up"},
      {"a,a\n1.5,2\n3,4\n", "several columns named 'a'"},
      {"a,Weight\n1.5,2\n3,4\n", "give --weight Weight"},
      {"a,weights\n1.5,2\n3,4\n", "give --weight weights"},
      {"# a b\n# by hand\n1.5 2\n3 4\n", "the comments on lines 1 and 2"},
      {"a b\nx 1.5 2\ny 3 4\n", "row names need a name in the header"},
      {"X,a\n9,.1\n2,.2\n31,.1\n4,.4\n7,.1\n15,.6\n6,.1\n1,.3\n80,.1\n3,.5\n",
       "'X' looks like an index"},
      {"a,fold\n1.5,2\n3,4\n", "'fold' looks like a fold number"},
      {"a,b\n1.5,2.5 GeV\n3,1 GeV\n", "'b' looks like text"},
      {"id,a\n7,1.5\n9,2\n", "'id' looks like an index"},
      {"0 .1\n1 .2\n2 .1\n3 .4\n4 .1\n5 .6\n6 .1\n7 .3\n8 .1\n9 .5\n",
       "'0' looks like an index"},
      {std::string("\xff\xfe"
                   "a\0\n\0",
                   6),
       "neither UTF-8 text nor .npy"},
      {"a,b\n", "there are no rows"},
      {"", "has no rows"},
      {NpyOf("<f8", "False", "4611686018427387904, 3", npy_data),
       "but 96 bytes follow"},
      {NpyOf("<f8", "False", "3, 3", npy_data), "but 96 bytes follow"},
      {NpyOf("<f8", "False", "2, 2, 3", npy_data), "has 3 dimensions"},
      {NpyOf("<c16", "False", "6,", npy_data), "holds '<c16'"},
      {NpyOf("<f16", "False", "6,", npy_data), "at most 64 bits"},
      {NpyOf("<f8", "False", "2,", BytesOf<double>({1, NAN})),
       "row 1 (from 0), column 0"},
  };
  for (const auto& [bytes, cause] : cases) {
    Write("t", bytes);
    EXPECT_THAT(Refused("fit t --bins 2"), HasSubstr(cause));
  }
}

TEST_F(FilesTest, FlagsSettleWhatIsAmbiguous) {
  const auto information = [&](const std::string& bytes,
                               const std::string& flags) {
    Write("t", bytes);
    return Done("fit t --bins 2 --json " + flags)
        .Number("/fit/fisher_unbinned/0/0");
  };
  EXPECT_EQ(information("a\n1,5\n2,5\n", "--separator semicolon"), 8.5);
  EXPECT_EQ(information("1,5\n2,5\n", "--separator comma"), 5);
  EXPECT_EQ(information("a\tb\n1,500\t1\n2,500\t3\n", "--decimal-comma"), 8.5);
  EXPECT_EQ(information("0\n1.5\n2.5\n", "--header-line 1"), 8.5);
  EXPECT_EQ(information("0\n1.5\n", "--header-line 0"), 2.25);
}

TEST_F(FilesTest, SaysWhatItPassedOver) {
  Write("t", "Title\n\na,b\n1.5,2\n,\n3,-4\n");
  const std::string notes = Done("fit t --bins 2").err;
  EXPECT_THAT(notes, HasSubstr("took 1 line above the table for a title"));
  EXPECT_THAT(notes, HasSubstr("passed over 1 empty line"));
  EXPECT_EQ(Done("fit t --bins 2 --quiet").err, "");
  Write("t", "a,b\n,\n1.5,2\n3,-4\n,\n\n");
  EXPECT_THAT(Done("fit t --bins 2").err,
              HasSubstr("passed over 2 empty lines"));
  Write("bare", "0.5,1\n");
  EXPECT_THAT(Done("fit t bare --bins 2").err,
              HasSubstr("matched by position"));
}

TEST_F(FilesTest, MatchesSeveralFilesByName) {
  Write("one", "a,b,w\n1.5,0.25,1\n-1,1.5,2\n");
  Write("none", "a,b,w\n");
  Write("two", "W;b;A\n1;-2;0,5\n0,5;1;2\n");
  Write("all", kClean);
  const std::string flags = " --weight w --bins 3 --json";
  EXPECT_EQ(Done("fit one none two" + flags).out, Done("fit all" + flags).out);
  Write("two", "a,w\n1.5,2\n");
  EXPECT_THAT(Refused("fit one two" + flags),
              HasSubstr("two has no column 'b'"));
}

TEST_F(FilesTest, GivesTheLineOfARowThatTheLibraryRefuses) {
  Write("one", kClean);
  Write("two", "a,b,w\n\n1.5,2,1\n# note\n3,4,-1\n");
  Done("fit one --weight w --bins 3 --rule r");
  for (const char* command : {"fit --bins 3", "report --rule r"}) {
    const std::string message =
        Refused(command + std::string(" one two --weight w"));
    EXPECT_THAT(message, HasSubstr("two, line 5: the weight -1 is negative"));
    EXPECT_THAT(message, HasSubstr("--weight-kind"));
  }
}

Grid ReadBytes(const std::string& bytes) {
  const auto input = cli::Input::FromBytes("t", bytes);
  const auto reader = cli::OpenTable(input), twin = cli::OpenTable(input);
  cli::Columns all;
  for (int j = 0; j < reader->width(); ++j) all.push_back(j);
  Grid rows;
  for (cli::RowBatch batch, raw; reader->Read({all, all}, batch);) {
    twin->Read({.texts = all, .verbatim = true}, raw, batch.rows());
    for (size_t k = 0; k < batch.numbers.size(); ++k) {
      EXPECT_EQ(cli::Trimmed(raw.texts.at(k)).empty(), batch.texts[k].empty());
      if (k % all.size() == 0) rows.emplace_back();
      rows.back().push_back(batch.numbers[k]);
    }
  }
  return rows;
}

TEST(ReaderTest, ReadsAcrossItsBuffers) {
  constexpr int kRows = 200000;
  std::string text = "a,b\r\n";
  std::vector<double> by_column(2 * size_t{kRows});
  Grid expected;
  for (int i = 0; i < kRows; ++i) {
    text += cli::Text(i, i % 3 == 0 ? ",\"-0.5\"\r\n" : ",-0.5\r\n");
    by_column[i] = i;
    by_column[kRows + i] = -0.5;
    expected.push_back({by_column[i], -0.5});
  }
  EXPECT_TRUE(ReadBytes(text) == expected);
  EXPECT_TRUE(ReadBytes(NpyOf("<f8", "True", "200000, 2",
                              BytesOf(by_column))) == expected);
}

TEST(ReaderTest, DamagedFilesAreReadOrRefusedByName) {
  std::mt19937 random(1);
  const std::string typical("\n\r\",;\t #0.-ea'()\0", 17);
  int refusals = 0;
  for (int trial = 0; trial < 10000; ++trial) {
    std::string bytes = kForms[random() % std::size(kForms)].bytes;
    for (int edit = 0; edit < 3 && !bytes.empty(); ++edit) {
      bytes.replace(random() % bytes.size(), random() % 12, random() % 2,
                    typical[random() % typical.size()]);
    }
    try {
      ReadBytes(bytes);
    } catch (const cli::Error& error) {
      ASSERT_THAT(error.what(), testing::StartsWith("t"));
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace scorequant::test
