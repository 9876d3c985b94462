"""Ranks started by Open MPI's own launcher, on either side of the command."""

from harness import PROF, SUBJECT, Case, rows

MPIRUN = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "3"]


class Mpirun(Case):
    def check(self, *files):
        self.assertEqual(self.files(), list(files))
        profile = self.summary(*files)
        self.assertEqual((profile["ranks"], rows(profile)["a"]["calls"]), (3, 3))

    def test_the_launcher_starts_the_command(self):
        self.call(*MPIRUN, PROF, "run", "-o", "p.json", "--", SUBJECT, "for=a")
        self.check("p.0.json", "p.1.json", "p.2.json")

    def test_the_command_starts_the_launcher(self):
        self.prof("run", "-o", "p.json", "--", *MPIRUN, SUBJECT, "for=a")
        self.check("p.json")
