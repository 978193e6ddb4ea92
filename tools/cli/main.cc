#include "program.h"

int main(int argc, char** argv) {
  return scorequant::cli::RunProgram(argc, argv);
}
