// `verdicts manifest.json` reads one call a line, as a tool's name and then its arguments, and
// prints each decision with its repairs and problems.
#include <callgate.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

void print(const std::vector<callgate::Problem>& problems) {
  for (const callgate::Problem& problem : problems) {
    std::cout << "  " << problem.code << " (" << problem.path << "): " << problem.message << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::ifstream file(argc == 2 ? argv[1] : "");
  if (!file) {
    std::cerr << "Expected the path of a manifest.\n";
    return 2;
  }
  std::ostringstream manifest;
  manifest << file.rdbuf();

  std::vector<callgate::Problem> problems;
  const auto gate = callgate::Gate::load(manifest.str(), problems);
  if (!gate) {
    print(problems);
    return 1;
  }

  constexpr const char* kDecisions[] = {"allow", "confirm", "deny"};
  for (std::string name, arguments; std::cin >> name && std::getline(std::cin, arguments);) {
    const callgate::Verdict verdict = gate->check(name, arguments);
    std::cout << kDecisions[static_cast<int>(verdict.decision)] << ' ' << verdict.tool << '\n';
    print(verdict.repairs);
    print(verdict.problems);
  }
}
