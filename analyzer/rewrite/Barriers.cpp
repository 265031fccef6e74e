// Finds the place between two accesses that race, and puts a barrier there.

#include "analyzer/proof/Uniformity.h"
#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

#include <clang/Lex/Lexer.h>

namespace cudalint {

using namespace clang;
using exec::Trail;

namespace {

SourceLocation placeOf(const RewriteContext &Context, ir::SiteId Site) {
  return Context.Code.Unit.sources().getExpansionLoc(Context.Map.locationOf(Site));
}

std::size_t sharedSteps(const Trail &A, const Trail &B) {
  return std::ranges::mismatch(A, B).in1 - A.begin();
}

/// The statements from \p Outer down to \p Where. What a macro has made counts as one.
std::vector<const Stmt *> pathTo(const SourceManager &Sources, const Stmt *Outer,
                                 SourceLocation Where) {
  std::vector<const Stmt *> Path;
  while (Outer) {
    Path.push_back(Outer);
    if (isa<Expr, DeclStmt>(Outer) || Outer->getBeginLoc().isMacroID())
      break;
    const auto Inner = llvm::find_if(Outer->children(), [&](const Stmt *Part) {
      const CharSourceRange Text =
          Part ? Sources.getExpansionRange(Part->getSourceRange()) : CharSourceRange();
      return Text.isValid() && Sources.isPointWithin(Where, Text.getBegin(), Text.getEnd());
    });
    Outer = Inner != Outer->child_end() ? *Inner : nullptr;
  }
  return Path;
}

} // namespace

bool runsAfter(const RewriteContext &Context, const Trail &A, const Trail &B) {
  const std::size_t Same = sharedSteps(A, B);
  if (Same == A.size() || Same == B.size())
    return false;
  if (A[Same].Site == B[Same].Site)
    return A[Same].Iteration > B[Same].Iteration;
  return Context.Code.Unit.sources().isBeforeInTranslationUnit(placeOf(Context, B[Same].Site),
                                                               placeOf(Context, A[Same].Site));
}

std::optional<BarrierPlace> placeBetween(const RewriteContext &Context, const Trail &A,
                                         const Trail &B) {
  const auto &[Later, Earlier] = runsAfter(Context, A, B) ? std::tie(A, B) : std::tie(B, A);
  const std::size_t Same = sharedSteps(A, B);
  const FunctionDecl *Function =
      Same < std::min(A.size(), B.size()) ? Context.Map[Later[Same].Within] : nullptr;
  if (!Function || !Function->getBody())
    return std::nullopt;
  const auto PathTo = [&](const Stmt *Outer, ir::SiteId Site) {
    return pathTo(Context.Code.Unit.sources(), Outer, placeOf(Context, Site));
  };
  // Between two iterations, any statement of the loop's body up to the later access will do.
  if (Later[Same].Site == Earlier[Same].Site) {
    const auto Path = PathTo(Context.Map.Sites[Later[Same].Site], Later[Same + 1].Site);
    const std::size_t Depth = Path.size() > 2 && isa<CompoundStmt>(Path[1]) ? 2 : 1;
    return Path.size() > Depth ? std::optional(BarrierPlace{Function, Path[Depth]}) : std::nullopt;
  }
  const auto Path = PathTo(Function->getBody(), Later[Same].Site);
  const auto Other = PathTo(Function->getBody(), Earlier[Same].Site);
  const auto [Parted, Rest] = std::ranges::mismatch(Path, Other);
  if (Parted == Path.end() || Rest == Other.end() || !isa<CompoundStmt>(Parted[-1]))
    return std::nullopt;
  return BarrierPlace{Function, *Parted};
}

std::optional<Fix> insertBarrier(const RewriteContext &Context, const BarrierPlace &Place,
                                 bool IsForWarp) {
  Prover &Proofs = Context.prover();
  if (!isa_and_nonnull<CompoundStmt>(
          Proofs.Names.parentsIn(Place.Function).getParent(Place.Before)) ||
      isa<SwitchCase, LabelStmt>(Place.Before))
    return std::nullopt;
  for (const FunctionDecl *Instance : Proofs.Names.instancesOf(Place.Function)) {
    if (Instance->isDependentContext())
      continue;
    const auto Path =
        pathTo(Context.Code.Unit.sources(), Instance->getBody(),
               Context.Code.Unit.sources().getExpansionLoc(Place.Before->getBeginLoc()));
    if (!isReachedByAll(Proofs, Instance, Path.back()))
      return std::nullopt;
  }
  // A pragma belongs to the loop behind it, and starts a line of its own.
  SourceLocation Where = Place.Before->getBeginLoc();
  Editor Change(Proofs);
  const std::string Call = IsForWarp ? "__syncwarp();" : "__syncthreads();";
  const auto *Marked = dyn_cast<AttributedStmt>(Place.Before);
  if (const auto Indent = Change.indentation(Marked ? Marked->getSubStmt()->getBeginLoc() : Where);
      Marked) {
    const auto *Block =
        cast<CompoundStmt>(Proofs.Names.parentsIn(Place.Function).getParent(Marked));
    const auto *Entry = llvm::find(Block->body(), Marked);
    const Stmt *Previous = Entry == Block->body_begin() ? nullptr : Entry[-1];
    const auto Semicolon =
        Previous ? Lexer::findNextToken(Previous->getEndLoc(), Context.Code.Unit.sources(),
                                        Context.Code.Context.getLangOpts())
                 : std::nullopt;
    Change.insertAfter(!Previous                               ? Block->getLBracLoc()
                       : Semicolon && Semicolon->is(tok::semi) ? Semicolon->getLocation()
                                                               : Previous->getEndLoc(),
                       "\n" + Indent.value_or("") + Call);
  } else {
    Change.insertBefore(Where, Call + (Indent ? "\n" + *Indent : " "));
  }
  Change.restOn(Place.Function);
  Change.claims().MendsFault = true;
  return Change.finish("insert " + llvm::StringRef(Call).drop_back() + " before line " +
                       llvm::Twine(Context.Code.Unit.locateForReader(Where).Line));
}

} // namespace cudalint
