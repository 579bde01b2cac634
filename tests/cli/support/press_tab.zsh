# press_tab.zsh FOLDER LINE: types the line and a tab into a zsh that has the completions of the folder, and prints
# what the line has become.
zmodload zsh/zpty
export COMPLETIONS=$1
zpty shell zsh -fi
zpty -w shell 'fpath=($COMPLETIONS $fpath); autoload compinit; compinit -u -D; bindkey -e'
zpty -w shell 'show() { print -r -- "<$((1 + 1))>$BUFFER<$((1 + 2))>" }; zle -N show; bindkey "^T" show; print $((6 * 7))ready'
zpty -r shell output '*42ready*'
zpty -w -n shell "$2"$'\t\C-t'
zpty -r shell output '*<3>*'
zpty -d shell
print -r -- "${${output##*<2>}%%<3>*}"
