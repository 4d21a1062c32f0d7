"""Collisions worked out from the equations of docs/theory/contact-laws.md, one number at a time.

It shares no code with Scree. Symbols are those of the manual.
"""
from math import cos, exp, hypot, inf, log, pi, radians, sin, sqrt


class V:
    """A vector. `a @ b` is the dot product, and `a ^ b` the cross product."""
    __slots__ = ("x", "y", "z")

    def __init__(self, x=0.0, y=0.0, z=0.0):
        self.x, self.y, self.z = x, y, z

    def __add__(self, b):
        return V(self.x + b.x, self.y + b.y, self.z + b.z)

    def __sub__(self, b):
        return V(self.x - b.x, self.y - b.y, self.z - b.z)

    def __rmul__(self, s):
        return V(s * self.x, s * self.y, s * self.z)

    def __matmul__(self, b):
        return self.x * b.x + self.y * b.y + self.z * b.z

    def __xor__(self, b):
        return V(self.y * b.z - self.z * b.y, self.z * b.x - self.x * b.z, self.x * b.y - self.y * b.x)

    def __abs__(self):
        return sqrt(self @ self)

    def __iter__(self):
        return iter((self.x, self.y, self.z))


class Sphere:
    def __init__(self, kind, radius, density, x, v, omega):
        self.kind, self.r, self.density = kind, radius, density
        self.x, self.v, self.omega = V(*x), V(*v), V(*omega)
        self.m = density * 4 / 3 * pi * radius**3
        self.force, self.torque = V(), V()

    def kick(self, dt):
        self.v += dt / 2 / self.m * self.force
        self.omega += dt / 2 / (0.4 * self.m * self.r**2) * self.torque


def shortened(vector, limit):
    return limit / abs(vector) * vector if abs(vector) > limit else vector


class Contact:
    """Sphere `a`, of type 1, with sphere `b` or, if that is None, with a wall. Either is of type 2."""

    def __init__(self, laws, switches, properties, a, b):
        self.laws, self.switches, self.p, self.a, self.b = laws, switches, properties, a, b
        self.R = a.r * b.r / (a.r + b.r) if b else a.r
        self.M = a.m * b.m / (a.m + b.m) if b else a.m
        materials = list(zip(properties["youngsModulus"], properties["poissonsRatio"]))
        self.E = 1 / sum((1 - nu**2) / young for young, nu in materials)
        self.G = 1 / sum(2 * (2 - nu) * (1 + nu) / young for young, nu in materials)
        self.beta = self.damping_ratio(log(properties["coefficientRestitution"]))
        self.bridge = False
        self.adhesive_load = 0.0
        self.open()

    @staticmethod
    def damping_ratio(log_e):
        return -log_e / hypot(log_e, pi)

    def open(self):
        self.s, self.stored_torque = V(), V()
        self.slides, self.last_kt = False, 0.0
        self.deepest = self.plastic = self.greatest_pull = 0.0
        self.broken = False

    def on(self, switch, default=False):
        return self.switches.get(switch, default)

    def cut_radius(self, overlap):
        """Of the circle in which the undeformed surfaces cut each other."""
        r1 = self.a.r
        if not self.b:
            return sqrt(r1**2 - (r1 - overlap)**2)
        d = r1 + self.b.r - overlap
        return sqrt(max(0.0, r1**2 - ((d**2 + r1**2 - self.b.r**2) / (2 * d))**2))

    # Each normal law gives the elastic force, kn, kt, and the two dampings.

    def hertz(self, delta, _):
        a = sqrt(self.R * delta)
        kn, kt = 4 / 3 * self.E * a, 8 * self.G * a
        factor = 2 * sqrt(5 / 6) * self.beta
        return kn * delta, kn, kt, factor * sqrt(2 * self.E * a * self.M), factor * sqrt(kt * self.M)

    def hooke(self, delta, vn):
        big_k = 16 / 15 * sqrt(self.R) * self.E
        kn = big_k * (self.M * self.p["characteristicVelocity"]**2 / big_k)**0.2
        beta = self.beta
        if self.on("viscous"):
            stokes = self.M * abs(vn) / (6 * pi * self.p["FluidViscosity"] * self.R**2)
            beta = self.damping_ratio(log(self.p["MaximumRestitution"]) - self.p["CriticalStokes"] / stokes)
        gamma = 2 * beta * sqrt(self.M * kn)
        return kn * delta, kn, 2 / 7 * kn if self.on("ktToKnUser") else kn, gamma, gamma

    def hertz_stiffness(self, delta, _):
        a = sqrt(self.R * delta)
        kn, kt, gn, gt = (self.p[name] * a for name in ("kn", "kt", "gamman", "gammat"))
        return kn * delta, kn, kt, gn * self.M, gt * self.M

    def hooke_stiffness(self, delta, _):
        p = self.p
        if self.on("absolute_damping"):
            return p["kn"] * delta, p["kn"], p["kt"], p["gamman_abs"], p["gammat_abs"]
        return p["kn"] * delta, p["kn"], p["kt"], p["gamman"] * self.M, p["gammat"] * self.M

    def plastic_linear(self, delta, k1, ratio, follows_k2):
        k_hat, ka = ratio * k1, self.p["coefficientAdhesionStiffness"] * k1
        limit = 2 * self.R * self.p["coefficientPlasticityDepth"] * k_hat / (k_hat - k1)
        self.deepest = max(self.deepest, delta)
        turn = min(self.deepest, limit)
        k2 = k1 + (k_hat - k1) * turn / limit
        force = k1 * turn + k2 * (delta - turn)
        if force < -ka * delta:
            force = -ka * delta
            if follows_k2:
                self.deepest = (delta + sqrt(delta**2 + 4 * delta * limit * (k1 + ka) / (k_hat - k1))) / 2
            else:
                self.deepest = delta * (k2 + ka) / (k2 - k1)
        gamma = 2 * self.beta * sqrt(self.M * k1)
        return force, k1, k1, gamma, gamma

    def hooke_hysteresis(self, delta, vn):
        k1 = self.hooke(delta, vn)[1]
        return self.plastic_linear(delta, k1, self.p["coefficientMaxElasticStiffness"], True)

    def luding(self, delta, _):
        loading, unloading = self.p["LoadingStiffness"], self.p["UnloadingStiffness"]
        force, *rest = self.plastic_linear(delta, loading, unloading, False)
        self.greatest_pull = self.p["coefficientAdhesionStiffness"] * loading * delta - self.p["pullOffForce"]
        return force + self.p["pullOffForce"], *rest

    def edinburgh_stiffness(self, delta, vn):
        return self.edinburgh(delta, vn, self.p["LoadingStiffness"])

    def edinburgh(self, delta, _, given=None):
        p, chi = self.p["overlapExponent"], self.p["adhesionExponent"]
        k1 = given or (2 * self.E * self.R if p == 1 else 4 / 3 * self.E * sqrt(self.R))
        k2 = k1 * self.p["UnloadingStiffness"]
        self.deepest = max(self.deepest, delta)
        if self.on("fixKc"):
            ka = k1 * self.p["coefficientAdhesionStiffness"]
        else:
            virgin = (1 - k1 / k2)**(1 / p) * self.deepest
            pull = 1.5 * pi * self.p["surfaceEnergy"] * self.cut_radius(virgin)
            if pull > k2 * virgin**p / 2:
                ka = k2 * virgin**p / 2 / (virgin / 2)**chi
            else:
                ka = pull / (virgin**p - pull / k2)**(chi / p)
        force = min(k1 * delta**p, max(k2 * (delta**p - self.plastic), -ka * delta**chi))
        self.plastic = delta**p - force / k2
        gamma = 2 * self.beta * sqrt(self.M * k1)
        self.greatest_pull = ka * delta**chi - self.p["pullOffForce"]
        kt = given or (2 * self.E if p == 1 else 8 * self.G) * sqrt(self.R * delta)
        return force + self.p["pullOffForce"], k1, kt, gamma, gamma

    def thornton_ning(self, delta, vn):
        R, E, energy = self.R, self.E, self.p["surfaceEnergy"]
        neck = sqrt(2 * pi * energy / E)

        def overlap_at(a):
            return a**2 / R - neck * sqrt(a)

        def radius_at(overlap):
            low, high = least, self.a.r
            for _ in range(60):
                middle = (low + high) / 2
                low, high = (middle, high) if overlap_at(middle) < overlap else (low, middle)
            return low

        least = (neck * R / 4)**(2 / 3)
        ratios = self.p["coefficientYieldRatio"]
        ay = min(ratios[0] * self.a.r, ratios[1] * self.b.r if self.b else inf)
        self.deepest = max(self.deepest, overlap_at(ay))
        beyond = delta - self.plastic - self.deepest
        if beyond > 0:
            a, q = radius_at(self.deepest), 0.75 * neck * R
            share = (3 * (2 * ay - R * neck / sqrt(ay)) * a**1.5 - 2 * ay * q) / (6 * a * (a**1.5 - q))
            share = min(max(share, 0.0), 1.0)
            self.plastic += (1 - share) * beyond
            self.deepest += share * beyond
        elastic = delta - self.plastic
        self.broken = elastic < (0 if self.broken else overlap_at(least))
        _, kn, kt, _, gt = self.hertz(delta, vn)
        if self.broken:
            return 0.0, 0.0, kt, 0.0, 0.0
        a = radius_at(elastic)
        return 4 * E * a**3 / (3 * R) - sqrt(8 * pi * energy * E * a**3), kn, kt, 0.0, gt

    def liquid_bridge(self, delta, vn, vt):
        """The normal and the tangential force."""
        p, h = self.p, max(-delta, 0.0)
        r1, r2 = self.a.r, self.b.r if self.b else self.a.r
        R, theta, sigma = r1 * r2 / (r1 + r2), radians(sum(p["contactAngle"]) / 2), p["surfaceTension"]
        films = [p["surfaceLiquidContentInitial"] * 4 / 3 * pi * r**3 for r in (r1, r2 if self.b else 0)]
        easo = self.laws["cohesion"].startswith("easo")
        if easo:
            shares = [(1 - sqrt(1 - (r / (r1 + r2))**2)) / 2 if self.b else 0.5 for r in (r2, r1)]
        else:
            shares = [p["lbVolumeFraction"] if self.on("modifyLbVolume") else 0.05] * 2
        B = sum(film * share for film, share in zip(films, shares))
        longest = min((1 + theta / 2) * B**(1 / 3), (p["maxSeparationDistanceRatio"] - 1) * (r1 + r2))
        self.bridge = h <= longest and (self.bridge or h == 0 or not easo)
        if not self.bridge:
            return 0.0, V()
        if easo:
            big = max(r1, r2)
            b = B / big**3
            decay = -1.1 * b**-0.53 * h / big - (0.148 * log(b) + 0.96) * theta**2 - 0.0082 * log(b) + 0.48
            pull = pi * sigma * sqrt(r1 * r2) * (exp(decay) + 0.0018 * log(b) + 0.078)
        elif h > 0:
            q = sqrt(1 + 2 * B / (pi * R * h**2)) - 1
            alpha = sqrt(q * h / R)
            pull = 2 * pi * R * sigma * (q * cos(theta) / (1 + q) + sin(alpha) * sin(alpha + theta))
        else:
            pull = 2 * pi * R * sigma * cos(theta) * (1 + delta * sqrt(pi * R / (2 * B)))
        z, drag = max(h / R, p["minSeparationDistanceRatio"]), 6 * pi * p["fluidViscosity"] * R
        return -pull - drag * vn / z, -drag * (0.9588 - 8 / 15 * log(z)) * vt

    def friction(self, turn, n, vt, kt, gt, load, dt):
        law, p = self.laws["tangential"], self.p
        mu = mu_static = p["coefficientFriction"]
        if law == "no_history":
            return -min(gt, mu * load / abs(vt)) * vt
        self.s = turn(self.s)
        if law == "tan_luding":
            kt, limit = p["coeffFrictionStiffness"] * kt, mu * self.adhesive_load
            self.s += dt * vt
            if kt * abs(self.s) <= limit:
                return -kt * self.s - p["FrictionViscosity"] * gt * vt
            self.s = shortened(self.s, p["FluidViscosity"] * limit / kt)
            return -kt * self.s
        if law != "history":
            if kt > self.last_kt > 0:
                self.s = self.last_kt / kt * self.s
            self.last_kt = kt
        u = vt
        if law == "stick_slip":
            first = V(*p["firstFrictionDirection"])
            first = first - (first @ n) * n
            first = 1 / abs(first) * first
            u = V()
            for axis, name in ((first, "slipCompliancePrimary"), (n ^ first, "slipComplianceSecondary")):
                C = sum(p[name])
                impedance = kt * dt + (0 if self.slides else gt)
                u += (vt @ axis - C * kt * (self.s @ axis)) / (1 + C * impedance) * axis
            if not (self.slides and abs(u) >= p["stickVelocity"]):
                mu_static = p["coefficientStaticFriction"]
        self.s += dt * u
        self.slides = kt * abs(self.s) > mu_static * load
        if self.slides:
            self.s = shortened(self.s, mu * load / kt)
            return -kt * self.s
        return -kt * self.s - gt * u

    def rolling(self, turn, project, n, m, spin, delta, kn, kt, gt, load, dt):
        law, p, R = self.laws["rolling_friction"], self.p, self.R
        mu = p["coefficientRollingFriction"]
        twists = self.on("torsionTorque") or self.on("torsion")
        rate = project(spin) + (spin @ m if twists else 0) * n
        if law == "cdt":
            return mu * R * kn * delta / abs(spin) * rate
        earlier_n = 2 / (m @ m) * m - n
        torsion = self.stored_torque @ earlier_n if twists else 0
        torque = turn(self.stored_torque - torsion * earlier_n) + torsion * n
        factor = p["rollingStiffness"] if law == "epsd3" else 2.25
        kr = kt * R**2 if law == "epsd2" else factor * kn * mu**2 * R**2
        eta = p["coefficientRollingViscousDamping"]
        if law == "luding":
            kr, eta, load = p["coeffRollingStiffness"] * kt * R**2, eta * gt, self.adhesive_load
        torque += kr * dt * rate
        self.stored_torque = shortened(torque, mu * R * load)
        if law == "epsd2" or abs(torque) > mu * R * load:
            return self.stored_torque
        inertia = 1.4 / sum(1 / (s.m * s.r**2) for s in (self.a, self.b) if s)
        return torque + 2 * eta * sqrt(inertia * kr) * rate

    def act(self, dt):
        """Sets the spheres' loads. A wall is the plane z = 0. With no `dt`, no time has passed."""
        a, b, laws = self.a, self.b, self.laws
        d = abs(a.x - b.x) if b else a.x.z
        n = 1 / d * (a.x - b.x) if b else V(0, 0, 1)
        overlap = a.r + (b.r if b else 0) - d
        delta = max(overlap, 0.0)
        c1, c2 = a.r - delta / 2, b.r - delta / 2 if b else 0
        w, omega2 = (a.v - b.v, b.omega) if b else (a.v, V())
        m = n - dt / (2 * d) * (w - (w @ n) * n) if b else n

        def project(v):
            return v - (v @ n) * m

        def turn(v):
            i1, i2 = a.m * a.r**2, b.m * b.r**2 if b else 0
            angle, v = dt * ((i1 * a.omega + i2 * omega2) @ n) / (i1 + i2) if b else 0, project(v)
            return cos(angle) * v + sin(angle) * (n ^ v)

        vn = w @ m
        vt = project(w) - (project(c1 * a.omega + c2 * omega2) ^ n)
        normal, tangential, couple = 0.0, V(), V()
        if overlap > 0:
            elastic, kn, kt, gn, gt = getattr(self, laws["model"].replace("/", "_"))(delta, vn)
            normal = elastic - gn * vn
            if self.on("limitForce"):
                normal = max(normal, 0.0)
        else:
            self.open()
        load, self.adhesive_load = abs(normal), abs(normal + self.greatest_pull)
        cohesion = laws.get("cohesion", "")
        if cohesion == "sjkr":
            normal -= self.p["cohesionEnergyDensity"] * pi * self.cut_radius(delta)**2
        elif cohesion == "sjkr2":
            normal -= self.p["cohesionEnergyDensity"] * (4 if b else 2) * pi * self.R * delta
        elif cohesion:
            pull, tangential = self.liquid_bridge(overlap, vn, vt)
            normal += pull
        if self.on("tangential_reduce"):
            load, self.adhesive_load = abs(normal), abs(normal + self.greatest_pull)
        if overlap > 0 and "tangential" in laws:
            damping = gt if self.on("tangential_damping", True) else 0
            tangential += self.friction(turn, n, vt, kt, damping, load, dt)
        if overlap > 0 and "rolling_friction" in laws:
            spin = a.omega - omega2 if b else c1 / d * a.omega
            couple = self.rolling(turn, project, n, m, spin, delta, kn, kt, gt, load, dt)
        a.force, a.torque = normal * n + tangential, c1 * (tangential ^ n) - couple
        if b:
            b.force, b.torque = -1 * a.force, c2 * (tangential ^ n) + couple

    def run(self, steps, dt):
        spheres = [s for s in (self.a, self.b) if s]
        self.act(0)
        for _ in range(steps):
            for s in spheres:
                s.kick(dt)
                s.x += dt * s.v
            self.act(dt)
            for s in spheres:
                s.kick(dt)
