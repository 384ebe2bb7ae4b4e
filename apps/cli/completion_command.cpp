#include <memory>

#include "commands.hpp"
#include "output.hpp"
#include "support/report.hpp"

namespace rozen::cli {
namespace {

// Neither script expands what the program prints, as `compgen -W` would.

constexpr std::string_view bash_script = R"sh(_rozen() {
  local names name
  COMPREPLY=()
  names=$("${1/#\~/$HOME}" __complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null </dev/null)
  if [ $? -eq 3 ]; then
    compopt -o default
  elif [ -n "$names" ]; then
    while IFS= read -r name; do COMPREPLY+=("$name"); done <<<"$names"
  fi
  return 0
}
complete -F _rozen rozen
)sh";

constexpr std::string_view zsh_script = R"sh(#compdef rozen
_rozen() {
  local names line="${(j: :)words[1,CURRENT-1]} $PREFIX"
  compset -P 1 '--*='
  names=$("${words[1]/#\~/$HOME}" __complete "$line" 2>/dev/null </dev/null)
  if (( $? == 3 )); then
    _files
  elif [[ -n $names ]]; then
    compadd -- "${(@f)names}"
  else
    return 1
  fi
}
if [[ $funcstack[1] == _rozen ]]; then
  _rozen "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
  compdef _rozen rozen
fi
)sh";

Exit print_script(const std::string& shell, const Common& common) {
  if (shell.empty()) fail(ErrorCode::InvalidArgument, "name the shell: bash or zsh");
  const std::string_view script = shell == "bash" ? bash_script : zsh_script;
  print(common.json ? json_string(script) + "\n" : std::string(script));
  return Exit::Done;
}

}  // namespace

void declare_completion(Command& root) {
  auto shell = std::make_shared<std::string>();
  root.verb("completion", "Print the script that makes a shell complete commands and live names")
      .choice("shell", shell.get(), {"bash", "zsh"}, "The shell")
      .example("source <(rozen completion bash)")
      .runs([shell](const Common& common) { return print_script(*shell, common); });
}

}  // namespace rozen::cli
