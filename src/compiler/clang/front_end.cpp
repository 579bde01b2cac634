#include "compiler/clang/front_end.h"

#include "abi/source_marks.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm-c/Core.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace
{

/* Clang's own action would bring in its optimiser and every back end. */
class GenerateModule : public ASTFrontendAction
{
  public:
    llvm::Module *take()
    {
        return module.release();
    }

  protected:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef name) override
    {
        auto created = CreateLLVMCodeGen(compiler, name, *llvm::unwrap(LLVMGetGlobalContext()));
        generator = created.get();
        return created;
    }

    void EndSourceFileAction() override
    {
        module = generator->ReleaseModule();
    }

  private:
    CodeGenerator *generator = nullptr;
    std::unique_ptr<llvm::Module> module;
};

class Disk : public llvm::vfs::ProxyFileSystem
{
  public:
    explicit Disk(const front_end_input &input) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), input(input)
    {
    }

    llvm::ErrorOr<llvm::vfs::Status> status(const Twine &path) override
    {
        auto status = ProxyFileSystem::status(path);
        note(path, status);
        return status;
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &path) override
    {
        auto file = ProxyFileSystem::openFileForRead(path);
        note(path, file ? (*file)->status() : file.getError());
        return file;
    }

    /* It may have been deleted. Then no relative name is found, but clang still needs the folder's own. */
    llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override
    {
        auto folder = ProxyFileSystem::getCurrentWorkingDirectory();
        return folder ? folder : std::string(VIRTUAL_FOLDER "/deleted");
    }

  private:
    const front_end_input &input;

    void note(const Twine &path, const llvm::ErrorOr<llvm::vfs::Status> &status) const
    {
        lookup_result result = FOUND_NOTHING;
        if (status)
            result = status->isDirectory() ? FOUND_FOLDER : FOUND_FILE;
        input.note_lookup(path.str().c_str(), result);
    }
};

IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_file_system(const front_end_input &input)
{
    auto all = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::makeIntrusiveRefCnt<Disk>(input));
    auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    all->pushOverlay(memory);
    for (const memory_file &file : ArrayRef(input.files, input.file_count))
        memory->addFile(file.name, 0,
                        llvm::MemoryBuffer::getMemBuffer({file.contents.data, file.contents.size}, file.name));
    return all;
}

} // namespace

bool run_front_end(const front_end_input *input, LLVMModuleRef *module)
{
    static CompilerInstance &compiler = *new CompilerInstance; /* The process ends soon, and faster without freeing. */
    DiagnosticOptions options;
    TextDiagnosticBuffer about_arguments;
    DiagnosticsEngine diagnostics(DiagnosticIDs::create(), options, &about_arguments, false);
    const bool is_valid = CompilerInvocation::CreateFromArgs(compiler.getInvocation(),
                                                             {input->arguments, input->argument_count}, diagnostics);
    compiler.setVirtualFileSystem(make_file_system(*input));
    for (std::string &name : compiler.getPreprocessorOpts().Includes) {
        llvm::SmallString<0> path(name); /* On Windows, clang would search for one that has no drive. */
        if (!compiler.getVirtualFileSystem().makeAbsolute(path))
            name = path.str();
    }
    compiler.createDiagnostics();
    about_arguments.FlushDiagnostics(compiler.getDiagnostics());
    if (!is_valid)
        return false;
    if (compiler.getFrontendOpts().ProgramAction == frontend::PrintPreprocessedInput) {
        PrintPreprocessedAction action;
        return compiler.ExecuteAction(action);
    }
    GenerateModule action;
    const bool has_succeeded = compiler.ExecuteAction(action);
    *module = llvm::wrap(action.take());
    return has_succeeded;
}
