# Completion of baton for fish.
function __baton_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l current (commandline --current-token --cut-at-cursor)
    set -l lines (baton __complete -- $words[2..-1] "$current" 2>/dev/null)
    string join -- \n $lines[2..-1]
    if test "$lines[1]" = files
        __fish_complete_path "$current"
    end
end
complete --command baton --no-files --arguments '(__baton_complete)'
