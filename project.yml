title: spacy_c2r
description: Trains and packages the discourse pipelines. docs/training.md walks through it.

vars:
  # -1 is the CPU.
  gpu: -1
  # An address, or a local copy: a tar archive or a checkout.
  gum: https://github.com/amir-zeldes/gum/archive/72ce5ac14978a324c2fd18d49484e65292cbe316.tar.gz
  gum_checksum: b67eced950729ea0fa5992f0f7541aa86925e41f8196b36e2010c91eae1c6326
  # An address or a local folder that has train.zip, validation.zip and test.zip.
  news_discourse: https://raw.githubusercontent.com/prafulla77/Discourse_Profiling/2005fe337d782bc98061bea6e66c11e7b7861915/data
  news_discourse_checksum: 716e7bf774fcff95c1cc6bf19b4c965ce828ca06ae6733331aeca1d029f88419
  # What `evaluate` scores. Keep `test` for a finished model.
  split: dev
  version: 0.3.0
  # Config overrides: for each pipeline's encoder, and for every training run.
  accurate_encoder: ""
  fast_encoder: >-
    --components.transformer.model.name google/flan-t5-base
    --components.transformer.model.revision 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
    --components.transformer.model.layers [5,8,10,12]
  overrides: ""

  # For the `treebank` command. The name starts with the language's code.
  treebank: treebank
  name: xx_treebank
  encoder: FacebookAI/xlm-roberta-base
  # A trained pipeline, such as en_c2rnet_fast, whose encoder and heads to start from.
  start_from: none
  # Whether to keep that pipeline's English content branch.
  content: true
  epochs: 12

  # For the `paper` workflow; see docs/paper.md. The name is its folder in training/ and metrics/.
  paper_name: paper
  # The folder of LDC2002T07, to run on RST-DT instead of GUM, and the names of its dev documents.
  rst_dt: none
  rst_dt_dev: configs/paper/rst_dt_dev.txt
  # Configs in configs/paper/. NAME:N gives one of them its own number of seeds.
  paper_variants: baseline one_hot c2rnet two_encoders
  paper_seeds: 3
  paper_epochs: 150
  # NAME or NAME@REVISION. Only two_encoders uses the second.
  paper_encoder: google-t5/t5-large@150ebc2c4b72291e770f58e6057481c8d2ed331a
  paper_rst_encoder: FacebookAI/roberta-large
  # Config overrides for the parsers alone. On the command line, start the value with a space.
  paper_overrides: ""

directories: [assets, corpus, training, metrics]

workflows:
  all:
    [fetch, convert, segmenter-fast, profiler-fast, parser-fast, package-fast, evaluate-fast,
     segmenter, profiler, parser, package, evaluate]
  accurate: [fetch, convert, segmenter, profiler, parser, package, evaluate]
  fast: [fetch, convert, segmenter-fast, profiler-fast, parser-fast, package-fast, evaluate-fast]
  paper: [fetch, convert, paper-runs]

commands:
  - name: fetch
    help: Fetch GUM and NewsDiscourse, unless verified copies are in assets/ already.
    script:
      - python -m spacy_c2r.training fetch gum "${vars.gum}" ${vars.gum_checksum}
      - >-
        python -m spacy_c2r.training fetch news_discourse "${vars.news_discourse}"
        ${vars.news_discourse_checksum}

  - name: convert
    help: Write both corpora as JSON records.
    script:
      - python -m spacy_c2r.training convert gum
      - python -m spacy_c2r.training convert news_discourse
    deps: [assets/gum, assets/news_discourse]
    outputs: [corpus/gum, corpus/news_discourse]

  - name: segmenter
    help: Train the EDU segmenter of en_c2rnet.
    script:
      - >-
        python -m spacy train configs/segmenter.cfg --output training/en_c2rnet/segmenter
        --gpu-id ${vars.gpu} ${vars.accurate_encoder} ${vars.overrides}
    deps: [configs/segmenter.cfg, corpus/gum]
    outputs: [training/en_c2rnet/segmenter/model-best]

  - name: profiler
    help: Train the content profiler of en_c2rnet.
    script:
      - >-
        python -m spacy train configs/profiler.cfg --output training/en_c2rnet/profiler
        --gpu-id ${vars.gpu} ${vars.accurate_encoder} ${vars.overrides}
    deps: [configs/profiler.cfg, corpus/news_discourse]
    outputs: [training/en_c2rnet/profiler/model-best]

  - name: parser
    help: Train the RST parser of en_c2rnet.
    script:
      - >-
        python -m spacy train configs/c2rnet.cfg --output training/en_c2rnet/parser
        --paths.segmenter training/en_c2rnet/segmenter/model-best
        --paths.profiler training/en_c2rnet/profiler/model-best
        --gpu-id ${vars.gpu} ${vars.accurate_encoder} ${vars.overrides}
    deps:
      - configs/c2rnet.cfg
      - corpus/gum
      - training/en_c2rnet/segmenter/model-best
      - training/en_c2rnet/profiler/model-best
    outputs: [training/en_c2rnet/parser/model-best]

  - name: package
    help: Calibrate en_c2rnet on dev, and write it as an installable distribution.
    script:
      - >-
        python -m spacy_c2r.training package training/en_c2rnet/parser/model-best pipelines/en_c2rnet
        --version ${vars.version} --dev corpus/gum/dev.jsonl corpus/news_discourse/dev.jsonl

  - name: evaluate
    help: Score the packaged en_c2rnet.
    script:
      - >-
        python -m spacy_c2r evaluate pipelines/en_c2rnet/en_c2rnet/data
        corpus/gum/${vars.split}.jsonl --cache --gpu-id ${vars.gpu}
        --output metrics/en_c2rnet/gum-${vars.split}.json
      - >-
        python -m spacy_c2r evaluate pipelines/en_c2rnet/en_c2rnet/data
        corpus/news_discourse/${vars.split}.jsonl --cache --gpu-id ${vars.gpu}
        --output metrics/en_c2rnet/news_discourse-${vars.split}.json

  - name: segmenter-fast
    help: Train the EDU segmenter of en_c2rnet_fast.
    script:
      - >-
        python -m spacy train configs/segmenter.cfg --output training/en_c2rnet_fast/segmenter
        --components.edu_segmenter.model.members 2 --components.edu_segmenter.model.width 192
        --gpu-id ${vars.gpu} ${vars.fast_encoder} ${vars.overrides}
    deps: [configs/segmenter.cfg, corpus/gum]
    outputs: [training/en_c2rnet_fast/segmenter/model-best]

  - name: profiler-fast
    help: Train the content profiler of en_c2rnet_fast.
    script:
      - >-
        python -m spacy train configs/profiler.cfg --output training/en_c2rnet_fast/profiler
        --gpu-id ${vars.gpu} ${vars.fast_encoder} ${vars.overrides}
    deps: [configs/profiler.cfg, corpus/news_discourse]
    outputs: [training/en_c2rnet_fast/profiler/model-best]

  - name: parser-fast
    help: Train the RST parser of en_c2rnet_fast.
    script:
      - >-
        python -m spacy train configs/c2rnet.cfg --output training/en_c2rnet_fast/parser
        --paths.segmenter training/en_c2rnet_fast/segmenter/model-best
        --paths.profiler training/en_c2rnet_fast/profiler/model-best
        --gpu-id ${vars.gpu} ${vars.fast_encoder} ${vars.overrides}
    deps:
      - configs/c2rnet.cfg
      - corpus/gum
      - training/en_c2rnet_fast/segmenter/model-best
      - training/en_c2rnet_fast/profiler/model-best
    outputs: [training/en_c2rnet_fast/parser/model-best]

  - name: package-fast
    help: Calibrate en_c2rnet_fast on dev, and write it as an installable distribution.
    script:
      - >-
        python -m spacy_c2r.training package training/en_c2rnet_fast/parser/model-best pipelines/en_c2rnet_fast
        --version ${vars.version} --dev corpus/gum/dev.jsonl corpus/news_discourse/dev.jsonl

  - name: evaluate-fast
    help: Score the packaged en_c2rnet_fast.
    script:
      - >-
        python -m spacy_c2r evaluate pipelines/en_c2rnet_fast/en_c2rnet_fast/data
        corpus/gum/${vars.split}.jsonl --cache --gpu-id ${vars.gpu}
        --output metrics/en_c2rnet_fast/gum-${vars.split}.json
      - >-
        python -m spacy_c2r evaluate pipelines/en_c2rnet_fast/en_c2rnet_fast/data
        corpus/news_discourse/${vars.split}.jsonl --cache --gpu-id ${vars.gpu}
        --output metrics/en_c2rnet_fast/news_discourse-${vars.split}.json

  - name: treebank
    help: Check your own folder of rs3 or .dis files, then train, package and score a pipeline.
    script:
      - >-
        python -m spacy_c2r.training treebank "${vars.treebank}" ${vars.name}
        --encoder "${vars.encoder}" --start-from "${vars.start_from}"
        --content ${vars.content} --epochs ${vars.epochs}
      - >-
        python -m spacy train training/${vars.name}/segmenter.cfg
        --output training/${vars.name}/segmenter --gpu-id ${vars.gpu} ${vars.overrides}
      - >-
        python -m spacy train training/${vars.name}/parser.cfg
        --output training/${vars.name}/parser --gpu-id ${vars.gpu} ${vars.overrides}
      - >-
        python -m spacy_c2r.training package training/${vars.name}/parser/model-best
        packages/${vars.name} --version ${vars.version} --dev corpus/${vars.name}/dev.jsonl
      - >-
        python -m spacy_c2r evaluate packages/${vars.name}/${vars.name}/data
        corpus/${vars.name}/${vars.split}.jsonl --cache --gpu-id ${vars.gpu}
        --output metrics/${vars.name}/${vars.split}.json

  - name: paper-runs
    help: Train the paper's variants that are not finished yet, and write its tables.
    script:
      - >-
        python -m spacy_c2r.paper ${vars.paper_name} --variants ${vars.paper_variants}
        --seeds ${vars.paper_seeds} --epochs ${vars.paper_epochs}
        --encoder "${vars.paper_encoder}" --rst-encoder "${vars.paper_rst_encoder}"
        --rst-dt "${vars.rst_dt}" --rst-dt-dev "${vars.rst_dt_dev}" --gpu-id ${vars.gpu}
        --overrides="${vars.overrides}" --parser-overrides="${vars.paper_overrides}"
