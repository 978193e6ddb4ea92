/* mpirun -n N fit BOUND_0 ... BOUND_N
 *
 * Rank r fits the rows of rows.bin from BOUND_r up to BOUND_r+1. It writes its
 * labels, the rule, the retention, and the error after the last rank has
 * spoiled a score. */

#include <math.h>
#include <scorequant_mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { kMostRows = 110000, kBins = 5 };

static double rows[kMostRows][3];
static double weights[kMostRows];
static int32_t labels[kMostRows];
static sq_error error;
static int rank;

static void Require(int holds) {
  if (holds) return;
  fprintf(stderr, "rank %d failed: %s\n", rank, error.message);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static const char* OwnPath(const char* stem) {
  static char path[40];
  snprintf(path, sizeof path, "%s.%d", stem, rank);
  return path;
}

static FILE* Create(const char* stem) {
  FILE* file = fopen(OwnPath(stem), "w");
  Require(file != NULL);
  return file;
}

static void ReadRows(long first, long n_rows) {
  FILE* file = fopen("rows.bin", "rb");
  Require(file != NULL && fseek(file, first * sizeof *rows, SEEK_SET) == 0);
  Require(fread(rows, sizeof *rows, n_rows, file) == (size_t)n_rows);
  fclose(file);
  for (long i = 0; i < n_rows; ++i) weights[i] = rows[i][2];
}

static void WriteResults(const sq_partition* partition, long n_rows) {
  sq_rule* rule = NULL;
  sq_report* report = NULL;
  double retention = 0;
  Require(!sq_partition_labels(partition, labels, n_rows, &error) &&
          !sq_partition_rule(partition, &rule, &error) &&
          !sq_rule_save(rule, OwnPath("rule"), &error) &&
          !sq_partition_report(partition, &report, &error) &&
          !sq_report_double(report, "retention", &retention, &error));
  FILE* file = Create("labels");
  for (long i = 0; i < n_rows; ++i) fprintf(file, "%d\n", labels[i]);
  fclose(file);
  file = Create("retention");
  fprintf(file, "%.17g\n", retention);
  fclose(file);
  sq_report_destroy(report);
  sq_rule_destroy(rule);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const long first = atol(argv[1 + rank]);
  const long n_rows = atol(argv[2 + rank]) - first;
  ReadRows(first, n_rows);

  sq_options* options = NULL;
  sq_table* table = NULL;
  sq_partition* partition = NULL;
  Require(!sq_options_create(&options, &error) &&
          !sq_mpi_set_communicator(options, MPI_COMM_WORLD, &error) &&
          !sq_table_create(*rows, n_rows, 2, 3, 1, weights, options, &table,
                           &error) &&
          !sq_partition_create(table, kBins, options, &partition, &error));
  WriteResults(partition, n_rows);
  sq_partition_destroy(partition);
  sq_table_destroy(table);

  if (rank == argc - 3) rows[7][1] = NAN;
  Require(sq_table_create(*rows, n_rows, 2, 3, 1, weights, options, &table,
                          &error) == SQ_INVALID_DATA);
  FILE* file = Create("error");
  fprintf(file, "%s\n", error.message);
  fclose(file);
  sq_options_destroy(options);
  return MPI_Finalize();
}
