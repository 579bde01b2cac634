# shellcheck shell=bash
# The command itself knows what may come next: see `clarion --complete`.
_clarion() {
    local kind start answer word words=() joined='' typed=${COMP_WORDS[COMP_CWORD]}
    # Bash splits --name=value into three words, which here count as --name value.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ $word == = ]]; then joined=1; else words+=("$word"); fi
    done
    if [[ $joined && $typed == = ]]; then
        typed=''
        words+=('')
    fi
    mapfile -t answer < <("${1/#\~\//$HOME/}" --complete "${words[@]}" 2>/dev/null)
    read -r kind start <<<"${answer[0]-}"
    COMPREPLY=()
    case $kind in
    words)
        answer=("${answer[@]:1}")
        COMPREPLY=("${answer[@]%%$'\t'*}")
        ;;
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    program)
        compopt -o default
        ((start + 1 < ${#words[@]})) || [[ $typed == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$typed")
        ;;
    esac
}
complete -F _clarion clarion
