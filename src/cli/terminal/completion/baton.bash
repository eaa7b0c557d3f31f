# Completion of baton for bash.
_baton() {
  # Bash splits a word at ":" and "=". Join the pieces that have no space between them.
  local words=() line=$COMP_LINE index word
  for ((index = 0; index <= COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]}
    if ((index == 0)) || [[ $line == [[:space:]]* ]]; then words+=(""); fi
    words[${#words[@]} - 1]+=$word
    line=${line#*"$word"}
  done

  local mode value description
  COMPREPLY=()
  {
    read -r mode
    while IFS=$'\t' read -r value description; do COMPREPLY+=("${value#--*=}"); done
  } < <(baton __complete -- "${words[@]:1}" 2>/dev/null)
  # Bash 3 has no compopt, so "-o default" is on unless it is turned off here.
  if [[ $mode != files ]]; then compopt +o default 2>/dev/null; fi
  return 0
}
complete -o default -F _baton baton
