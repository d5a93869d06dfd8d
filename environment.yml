# The course without make:
#     conda env create -f environment.yml
#     conda activate svmlib
#     svmlib book
# The lists follow pyproject.toml: the library's dependencies and its `course` extra.
name: svmlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - cvxopt>=1.3.2
  - joblib>=1.4
  - matplotlib-base>=3.9
  - numba>=0.60
  - numpy>=2.0
  - pandas>=2.2.2
  - scikit-learn>=1.6
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - beautifulsoup4>=4.13
  - ipykernel>=6.29
  - jinja2>=3.1
  - jupyter-book>=1.0.4,<2
  - jupyterlab>=4.2
  - jupyterlab-myst>=2.4
  - nbclient>=0.10
  - nbformat>=5.10
  - fonttools>=4.50
  - mdit-py-plugins>=0.4
  - nh3>=0.2.22
  - pillow>=10.4
  - psutil>=5.9
  - tornado>=6.4
  - pyyaml>=6
  - pydata-sphinx-theme==0.16.1
  - sphinx-book-theme==1.2.0
  - sphinxcontrib-bibtex>=2.5
  - pip
  - pip:
      - latex2mathml>=3.77
      - otter-grader>=7,<8
      - pagefind[bin]>=1.6
      - sphinx-exercise>=1.0
      - sphinx-mathjax-offline>=0.0.2
      - sphinx-proof>=0.2
      - sphinx-revealjs>=3.2,<4
      - ziamath>=0.13
      - -e .
