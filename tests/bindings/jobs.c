/* See shared_rules_test.sh. */
#include <scorequant.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_VALUES 2000

static sq_error error;

static void Check(int32_t status) {
  if (status == SQ_OK) return;
  fprintf(stderr, "%s\n", error.message);
  abort();
}

static int64_t ReadValues(const char* name, const char* suffix,
                          double* values) {
  char path[100];
  snprintf(path, sizeof path, "%s.%s", name, suffix);
  FILE* file = fopen(path, "rb");
  if (file == NULL) abort();
  const size_t count = fread(values, sizeof *values, MAX_VALUES, file);
  fclose(file);
  return (int64_t)count;
}

static sq_rule* Fit(const char* name, int64_t d, int32_t n_bins) {
  double rows[MAX_VALUES];
  const int64_t n = ReadValues(name, "rows", rows) / d;
  sq_table* table = NULL;
  sq_partition* partition = NULL;
  sq_rule* rule = NULL;
  Check(sq_table_create(rows, n, d, d, 1, NULL, NULL, &table, &error));
  Check(sq_partition_create(table, n_bins, NULL, &partition, &error));
  Check(sq_partition_rule(partition, &rule, &error));
  sq_partition_destroy(partition);
  sq_table_destroy(table);
  return rule;
}

static void PrintBins(const sq_rule* rule, const char* name, int64_t d,
                      int single) {
  double probes[MAX_VALUES];
  float floats[MAX_VALUES];
  int32_t bins[MAX_VALUES];
  const int64_t n = ReadValues(name, "probes", probes) / d;
  for (int64_t i = 0; i < n * d; ++i) floats[i] = (float)probes[i];
  Check(single ? sq_rule_predict_float(rule, floats, n, d, d, 1, NULL, bins,
                                       &error)
               : sq_rule_predict(rule, probes, n, d, d, 1, NULL, bins, &error));
  for (int64_t i = 0; i < n; ++i) printf(" %d", bins[i] + 1);
  putchar('\n');
}

int main(void) {
  char action[20];
  char name[20];
  char columns[20];
  char bins[20];
  char author[20];
  while (scanf("%19s%19s%19s%19s%19s", action, name, columns, bins, author) ==
         5) {
    const int64_t d = strtol(columns, NULL, 10);
    sq_rule* rule = NULL;
    char path[100];
    snprintf(path, sizeof path, "%s.%s.json", name, author);
    if (strcmp(action, "fit") == 0) {
      rule = Fit(name, d, (int32_t)strtol(bins, NULL, 10));
      Check(sq_rule_save(rule, path, &error));
    } else {
      Check(sq_rule_load(path, &rule, &error));
    }
    printf("%s %s", name, author);
    PrintBins(rule, name, d, strcmp(action, "load32") == 0);
    sq_rule_destroy(rule);
  }
  return 0;
}
