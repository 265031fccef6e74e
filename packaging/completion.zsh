#compdef cuda-lint
# Completion for zsh. Options and rules come from the program, so they are never out of date.
case $words[CURRENT-1] in
  explain | --select | --enable | --ignore)
    _values -s , rule ${${(f)"$($words[1] rules)"}%% *} ;;
  --format) compadd text json concise sarif github gitlab html ;;
  --color) compadd auto always never ;;
  --min-severity) compadd note warning error ;;
  --min-impact) compadd low medium high ;;
  *)
    if [[ $PREFIX == -* ]]; then
      compadd -- $({ $words[1] --help; $words[1] verify --help; $words[1] init --help } | grep -oE -- '--[a-z][a-z-]+')
    else
      (( CURRENT == 2 )) && compadd init rules explain inspect estimate lsp verify
      _files
    fi ;;
esac
