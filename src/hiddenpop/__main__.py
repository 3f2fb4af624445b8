import sys

from hiddenpop.cli import main

sys.exit(main())
