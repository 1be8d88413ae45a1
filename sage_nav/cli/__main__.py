import sys

from sage_nav.cli import main

sys.exit(main())
