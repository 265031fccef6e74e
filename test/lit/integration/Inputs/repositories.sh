# shellcheck shell=bash
# Sourced with the project's root as $1. Makes `ours`, a git repository of the project as it is now,
# and enters `theirs`, a user's repository with the hook $2 installed from it.
export HOME=$PWD GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL PRE_COMMIT_HOME=$PWD/hooks
git init -q ours && git init -q theirs
tar -C "$1" --exclude='./build*' --exclude=./.git --exclude=./.toolchain --exclude=node_modules -c . | tar -C ours --no-same-owner -x
git -C ours add -A && git -C ours commit -qm now
cd theirs || exit
cat >.pre-commit-config.yaml <<END
repos:
  - repo: file://$HOME/ours
    rev: $(git -C ../ours rev-parse HEAD)
    hooks: [{id: $2}]
END
git add -A && pre-commit install
