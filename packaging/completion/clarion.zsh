#compdef clarion
# The command itself knows what may come next: see `clarion --complete`.
local -a typed answer
typed=("${(@)words[2,CURRENT-1]}")
compset -P 1 '--*=' && typed+=("${IPREFIX%=}")
answer=("${(@f)$(${~words[1]} --complete "${typed[@]}" "$PREFIX" 2>/dev/null)}")
case $answer[1] in
words)
    answer=("${(@)${(@)answer[2,-1]%$'\t'}/$'\t'/:}")
    _describe word answer
    ;;
files) _files ;;
folders) _files -/ ;;
program*)
    local -i skipped=$((${answer[1]#program } + 1))
    shift skipped words
    ((CURRENT -= skipped))
    _normal
    ;;
esac
