# shellcheck shell=bash
# Completion for bash. Options and rules come from the program, so they are never out of date.
_cuda_lint() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices='' head=''
  case $before in
    explain | --select | --enable | --ignore)
      head=${word%"${word##*,}"}
      choices=$("$1" rules | cut -d ' ' -f 1)
      ;;
    --format) choices='text json concise sarif github gitlab html' ;;
    --color) choices='auto always never' ;;
    --min-severity) choices='note warning error' ;;
    --min-impact) choices='low medium high' ;;
    *)
      if [[ $word == -* ]]; then
        choices=$({ "$1" --help && "$1" verify --help && "$1" init --help; } | grep -oE -- '--[a-z][a-z-]+')
      elif ((COMP_CWORD == 1)) && [[ -n $word ]] && ! compgen -f -- "$word" >/dev/null; then
        choices='init rules explain inspect estimate lsp verify'
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -P "$head" -W "$choices" -- "${word#"$head"}")
}
complete -o default -F _cuda_lint cuda-lint
