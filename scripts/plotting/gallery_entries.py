"""What scripts/gallery.py shows of each shipped case."""

from dataclasses import dataclass


@dataclass
class Entry:
    case: str
    caption: str
    view: str  # plot.py's options, for one figure
    coarse: str | None = ""  # settings for half a minute of one core; None if that shows nothing
    full: str = ""  # settings that spare a GPU the minutes of averaging


def field(name: str, options: str = "", figure: str = "fields") -> str:
    return f"--figure {figure} --field {name} {options}"


SINGLE = "precision=single"
EARLY = "time.end=60 statistics.start=40"
STREAKS = field("u", "--plane z=-0.93 --smooth", "fields_z")

GROUPS = {
    "Instabilities and buoyancy": [
        Entry(
            "kelvin_helmholtz",
            "A shear layer winds up a dye.",
            field("dye", "--window z=0.1:0.9 --cmap RdYlBu"),
            SINGLE,
        ),
        Entry(
            "mixing_layer",
            "A mixing layer rolls up, and its vortices pair.",
            field("dye", "--window x=0:110,z=-12:12 --cmap RdYlBu --smooth"),
            f"{SINGLE} time.end=500",
        ),
        Entry(
            "rayleigh_taylor",
            "Heavy gas falls through light gas.",
            field("rho", "--time 3 --time 4 --window z=-0.9:0.7 --cmap cividis"),
            SINGLE,
        ),
        Entry(
            "warm_bubble",
            "Warm air rises and curls up: its potential temperature.",
            field("theta", "--window x=5000:15000,z=3000:9000 --limits 300:302 --smooth"),
        ),
        Entry(
            "density_current",
            "Cold air spreads along the ground: its temperature less the atmosphere's.",
            field("T", "--window x=0:18000,z=0:4500 --limits :0"),
            f"{SINGLE} constants.spacing=80",
        ),
        Entry("jet", "A starting jet rolls up.", field("vorticity_y")),
        Entry(
            "jet_sound",
            "A pulsed jet and its sound.",
            field("p", "--background subtract --limits -0.005:0.005"),
            f"{SINGLE} constants.cells=7",
        ),
    ],
    "Turbulence": [
        Entry(
            "taylor_green",
            "Smooth vortices break down.",
            field("u", "--plane y=0 --time 3 --time 9 --smooth", "fields_y"),
            f"{SINGLE} constants.n=64 constants.mach=0.3 time.end=9",
        ),
        Entry(
            "grid_turbulence",
            "Turbulence decays behind a grid, as a large-eddy simulation.",
            field("u", "--smooth", "fields_z"),
        ),
        Entry(
            "forced_turbulence",
            "Stirred turbulence in a periodic box.",
            field("vorticity", "--smooth", "fields_z"),
            "constants.n=64 constants.sound=2.5 time.end=10 statistics.start=5",
        ),
        Entry(
            "channel_les",
            "A large-eddy simulation of a channel. The full case has Re_τ near 550.",
            field("u", "--smooth", "fields_y"),
            "grid.nx=64 grid.ny=32 grid.nz=48 grid.ly=pi/2 constants.mach=0.4 "
            "time.end=40 statistics.start=30",
        ),
        Entry(
            "channel",
            "Slow and fast streaks over the wall of a small channel at Mach 1.5.",
            STREAKS,
            f"{SINGLE} time.end=45",
        ),
        Entry("channel_dns", "That channel, resolved.", STREAKS, None, full=EARLY),
        Entry("channel_mach0.2", "A nearly incompressible channel.", STREAKS, None, full=EARLY),
        Entry("channel_mach1.7", "A channel at Mach 1.7.", STREAKS, None, full=EARLY),
        Entry(
            "channel_mach3",
            "A channel at Mach 3, with a hot core.",
            field("T", figure="fields_y"),
            None,
            full=EARLY,
        ),
        Entry(
            "boundary_layer",
            "A turbulent boundary layer at Mach 2.",
            field("T", "--window x=40:70", "fields_y"),
            None,
        ),
    ],
    "Shocks": [
        Entry("sod", "Sod's shock tube.", field("rho")),
        Entry("shu_osher", "A shock has run through a density wave.", field("rho", "--time 1.8")),
        Entry(
            "riemann_2d",
            "Four shocks meet.",
            field("rho", "--window x=0.1:0.6,y=0.1:0.6 --contours 20"),
        ),
        Entry(
            "double_mach",
            "A Mach 10 shock on a wedge, as a schlieren picture.",
            "--figure fields --schlieren --window x=0:3",
            f"{SINGLE} constants.cells=180",
        ),
        Entry("point_blast", "A blast into cold gas.", field("rho", "--cmap magma")),
        Entry(
            "shock_boundary_layer",
            "An oblique shock separates a laminar layer: the pressure, with contours of u.",
            field(
                "p", "--window z=0:30 --aspect 0.5 --contours u=0,0.3,0.6,0.9 --cmap Blues --smooth"
            ),
            f"{SINGLE} grid.nx=160 grid.nz=56 time.end=3000 statistics.start=2900",
        ),
    ],
    "Bodies": [
        Entry(
            "cylinder",
            "A vortex street at a Reynolds number of 100.",
            field("vorticity_y", "--window x=-1.5:7,z=-2:2 --limits -3:3 --smooth"),
            f"{SINGLE} constants.cells=16 constants.mach=0.2",
        ),
        Entry(
            "aerofoil",
            "The NACA 0012 at Mach 0.5.",
            field("mach", "--window x=-0.3:1.7,z=-0.4:0.4 --smooth"),
            f"{SINGLE} constants.cells=140 time.end=6",
        ),
        Entry(
            "sphere",
            "A sphere from an STL file sheds vortices.",
            field("u", "--plane y=0 --window x=-1.5:8,z=-2:2", "fields_y"),
            None,
        ),
        Entry("wedge", "An oblique shock at Mach 3.", field("mach", "--smooth")),
        Entry(
            "bow_shock",
            "The bow shock of a cylinder at Mach 3.",
            field("mach", "--window z=0:2.5 --contours 1, --smooth"),
        ),
        Entry(
            "pipe",
            "A pipe at an angle to the grid, in section.",
            field("u", "--smooth", "fields_x"),
        ),
    ],
    "Laminar flows with exact solutions": [
        Entry("couette", "Friction heats the gas under a sliding wall.", field("T", "--time 40")),
        Entry("stokes_wall", "A wall oscillates.", field("u", "--window z=0:6")),
        Entry(
            "flat_plate",
            "The friction behind a leading edge falls as the root of the distance.",
            "--figure wall --panel cf --window x=0.01:2 --log x --log cf",
            f"{SINGLE} grid.nx=96 grid.nz=56 grid.core_x.width=0.004 time.end=8 statistics.start=7",
        ),
        Entry(
            "manufactured",
            "A solution that forces and sources make exact.",
            field("T", "--contours 12 --smooth"),
        ),
    ],
    "Other schemes and models": [
        Entry(
            "characteristic",
            "Four shocks, by the characteristic scheme.",
            "--figure fields --schlieren",
        ),
        Entry("advection", "Two fields that carry themselves.", field("w", figure="fields_x")),
        Entry("string", "A plucked string.", field("u", "--time 0 --time 3 --time 7")),
        Entry(
            "wave_layers",
            "A pulse splits at a faster layer.",
            field("u", "--time 12 --time 36"),
            "grid.nx=20000",
        ),
    ],
}
