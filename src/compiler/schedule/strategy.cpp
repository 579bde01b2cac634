/* Describes each block to schedule.h, for LLVM's machine scheduler. It knows only x86's registers. */
#include "compiler/schedule/schedule.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineScheduler.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

using namespace llvm;

namespace
{

/* Some hold the stack, the frame and what passes through the block. */
constexpr unsigned general_registers = 12;

/* A shorter one hardly spills, and the time for a longer one grows with its square. */
constexpr unsigned shortest_block = 24, longest_block = 4000;

class Description
{
  public:
    explicit Description(const ScheduleDAGMI &dag) : dag(dag)
    {
        for (const SUnit &unit : dag.SUnits)
            add_instruction(unit);
        const SlotIndex end = dag.getLIS()->getInstructionIndex(*dag.SUnits.back().getInstr()).getDeadSlot();
        for (auto [name, number] : held) {
            values[number].outlives_block = dag.getLIS()->getInterval(name).liveAt(end);
            values[number].is_free_to_drop |= values[number].outlives_block && !values[number].is_made_here;
        }
    }

    block_graph graph() const
    {
        unsigned vector_registers = dag.MF.getSubtarget().checkFeatures("+avx512f") ? 32 : 16;
        return {unsigned(instructions.size()),
                unsigned(values.size()),
                instructions.data(),
                values.data(),
                operands.data(),
                dependences.data(),
                {general_registers, vector_registers}};
    }

  private:
    std::optional<bank> bank_of(const MachineOperand &operand) const
    {
        if (!operand.isReg() || !operand.getReg().isVirtual())
            return std::nullopt;
        const StringRef name = dag.TRI->getRegClassName(dag.MRI.getRegClass(operand.getReg()));
        if (name.starts_with("VK"))
            return std::nullopt;
        return name.starts_with("VR") || name.starts_with("FR") ? VECTOR_BANK : GENERAL_BANK;
    }

    span add_operands(const MachineInstr &instruction, bool are_results)
    {
        const unsigned first = unsigned(operands.size());
        for (const MachineOperand &operand : instruction.operands()) {
            std::optional<bank> its_bank = bank_of(operand);
            if (!its_bank || !(are_results ? operand.isDef() : operand.readsReg()))
                continue;
            if (are_results || !held.contains(operand.getReg())) {
                held[operand.getReg()] = unsigned(values.size());
                values.push_back(
                    {*its_bank, are_results, false, are_results && dag.TII->isTriviallyReMaterializable(instruction)});
            }
            if (!is_contained(drop_begin(operands, first), held[operand.getReg()]))
                operands.push_back(held[operand.getReg()]);
        }
        return {first, unsigned(operands.size())};
    }

    void add_instruction(const SUnit &unit)
    {
        const MachineInstr &instruction = *unit.getInstr();
        machine_instruction added = {};
        added.reads = add_operands(instruction, false);
        added.writes = add_operands(instruction, true);
        added.dependences.first = unsigned(dependences.size());
        for (const SDep &before : unit.Preds)
            if (!before.isWeak() && !before.getSUnit()->isBoundaryNode())
                dependences.push_back(
                    {before.getSUnit()->NodeNum, before.getKind() == SDep::Data ? before.getLatency() : 0});
        added.dependences.end = unsigned(dependences.size());
        for (unsigned i = added.reads.first; i < added.reads.end; i++)
            added.uses_vector_unit |= values[operands[i]].bank == VECTOR_BANK && !instruction.isCopy();
        instructions.push_back(added);
    }

    const ScheduleDAGMI &dag;
    DenseMap<Register, unsigned> held; /* each register's latest value */
    std::vector<machine_instruction> instructions;
    std::vector<machine_value> values;
    std::vector<unsigned> operands;
    std::vector<dependence> dependences;
};

class Strategy final : public MachineSchedStrategy
{
  public:
    bool shouldTrackPressure() const override
    {
        return false;
    }
    void schedNode(SUnit * /* unit */, bool /* is_top */) override
    {
    }
    void releaseTopNode(SUnit * /* unit */) override
    {
    }
    void releaseBottomNode(SUnit * /* unit */) override
    {
    }

    void initialize(ScheduleDAGMI *dag) override
    {
        const Description description(*dag);
        const block_graph graph = description.graph();
        units = dag->SUnits;
        order = schedule_block(&graph);
        next = 0;
    }

    SUnit *pickNode(bool &is_top) override
    {
        is_top = true;
        return next < units.size() ? &units[order[next++]] : nullptr;
    }

  private:
    MutableArrayRef<SUnit> units;
    const unsigned *order = nullptr;
    unsigned next = 0;
};

class Scheduler final : public ScheduleDAGMILive
{
  public:
    explicit Scheduler(MachineSchedContext *context) : ScheduleDAGMILive(context, std::make_unique<Strategy>())
    {
    }

    void schedule() override
    {
        if (NumRegionInstrs >= shortest_block && NumRegionInstrs <= longest_block)
            ScheduleDAGMILive::schedule();
    }
};

ScheduleDAGInstrs *make_scheduler(MachineSchedContext *context)
{
    return new Scheduler(context);
}

} // namespace

void use_own_scheduler(void)
{
    static const MachineSchedRegistry registration("clarion", "", make_scheduler);
    static const char *const options[] = {"clarion-cc", "-enable-misched=true", "-misched=clarion"};
    cl::ParseCommandLineOptions(std::size(options), options);
}
