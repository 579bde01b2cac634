"""OpenMM moves a box of 2,661 atoms of water by ten steps, with particle-mesh Ewald."""

import time

from timing import best_of, lacks, report

try:
    import openmm
    from openmm import app, unit
except ImportError:
    raise lacks("PyPI's openmm") from None

force_field, box = app.ForceField("tip3p.xml"), app.Modeller(app.Topology(), [])
box.addSolvent(force_field, boxSize=openmm.Vec3(3, 3, 3) * unit.nanometer)
system = force_field.createSystem(box.topology, nonbondedMethod=app.PME, nonbondedCutoff=0.9 * unit.nanometer)
integrator = openmm.VerletIntegrator(1 * unit.femtosecond)

start = time.perf_counter()
simulation = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("OpenCL"))
simulation.setPositions(box.positions)


def advance() -> list[float]:
    integrator.step(10)
    velocities = simulation.getState(getVelocities=True).getVelocities(asNumpy=True)
    return list(velocities.value_in_unit(velocities.unit)[:100, 0])


result = advance()
report(time.perf_counter() - start, best_of(advance), result)
