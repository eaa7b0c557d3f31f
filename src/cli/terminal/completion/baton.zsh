#compdef baton
# Completion of baton for zsh.
_baton() {
  local -a lines candidates
  local line result=1
  lines=("${(@f)$(baton __complete -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  for line in "${(@)lines[2,-1]}"; do
    candidates+=("${${${line//:/\\:}/$'\t'/:}%:}")
  done
  _describe baton candidates && result=0
  if [[ $lines[1] == files ]]; then _files && result=0; fi
  return result
}
if [[ $funcstack[1] == _baton ]]; then _baton "$@"; else compdef _baton baton; fi
