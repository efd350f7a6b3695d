"""The shortcuts that make training cheap must give what the textbook layers give."""

import pytest
import torch
from torch.nn import functional

from sidestream.models.experiments.normalisers import adadelta, networks
from sidestream.models.experiments.normalisers.datasets import Task
from sidestream.models.experiments.normalisers.training import Schedule, fit_network
from sidestream.models.experiments.normalisers.vectors import Vectors

PHRASES = [[3], [0, 1, 2, 1, 4, 5, 6, 2], [], [4, 4], [5, 0, 3]]
NETWORKS = [networks.Cnn, networks.Gru, networks.Logistic]


def randomised(build):
    torch.manual_seed(0)
    network = build(8, 5).eval()
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.1)
    return network, torch.randn(7, 8)


def scores(network, table, phrases=PHRASES):
    return network(networks.pack(phrases, table)[1])


def test_the_cnn_is_a_wide_convolution_over_padded_phrases():
    network, table = randomised(networks.Cnn)
    filters = network.taps.weight.view(-1, networks.FEATURE_MAPS, 8).split(networks.WINDOWS)
    for phrase, actual in zip(PHRASES, scores(network, table), strict=True):
        padded = functional.pad(table[phrase].T, (5, 5))
        pooled = torch.cat([functional.conv1d(padded, taps.permute(1, 2, 0)).amax(1) for taps in filters])
        torch.testing.assert_close(actual, network.output(torch.relu(pooled + network.bias)))


def test_the_gru_reads_each_phrase_word_by_word():
    network, table = randomised(networks.Gru)
    for phrase, actual in zip(PHRASES, scores(network, table), strict=True):
        state = torch.zeros(networks.GRU_SIZE)
        for word in phrase:
            inputs, gates = network.inputs(table[word]).chunk(3), network.gates(state).chunk(2)
            reset, update = torch.sigmoid(inputs[0] + gates[0]), torch.sigmoid(inputs[1] + gates[1])
            state = (1 - update) * state + update * torch.relu(inputs[2] + network.candidate(reset * state))
        torch.testing.assert_close(actual, network.output(state))


@pytest.mark.parametrize("build", NETWORKS)
def test_scores_do_not_depend_on_batch_mates(build):
    network, table = randomised(build)
    alone = torch.cat([scores(network, table, [phrase]) for phrase in PHRASES])
    torch.testing.assert_close(alone, scores(network, table))


def test_adadelta_matches_pytorch_for_whole_tensors_and_for_rows():
    torch.manual_seed(0)
    expected = torch.randn(9, 4)
    whole, by_rows = expected.clone(), expected.clone()
    reference = torch.optim.Adadelta([expected], rho=adadelta.DECAY, eps=adadelta.EPSILON)
    dense, sparse = adadelta.Adadelta(whole), adadelta.Adadelta(by_rows)
    for _ in range(40):
        rows, gradient = torch.randperm(9)[:2], torch.randn(2, 4)
        expected.grad = torch.zeros(9, 4).index_copy(0, rows, gradient)
        reference.step()
        dense.step(expected.grad)
        sparse.step_rows(rows, gradient)
    torch.testing.assert_close(whole, expected)
    torch.testing.assert_close(by_rows, expected)


@pytest.mark.parametrize("build", NETWORKS)
@pytest.mark.parametrize("update", [True, False])
def test_a_network_overfits_a_tiny_task(task, build, update):
    predict, curve = fit_network(build, task, Vectors(), Schedule(12), update_vectors=update)
    assert predict([phrase for phrase, _ in task.validation]) == [concept for _, concept in task.validation]
    assert curve[-1].train > curve[0].train
    assert set(predict(["", "?!", "never met before"])) <= task.names.keys()


def test_training_stops_when_validation_only_worsens(task):
    contrary = Task(task.train, [("spinning", "C1"), ("skull hurts", "C4")], task.names)
    _, curve = fit_network(networks.Logistic, contrary, Vectors(), Schedule(max_epochs=30, patience=2))
    assert len(curve) == 3


def test_training_is_repeatable_and_leaves_shared_vectors_alone(task):
    vectors = Vectors(dimensions=16)
    before = vectors.matrix(["skull"])
    curves = [fit_network(networks.Cnn, task, vectors, Schedule(3))[1] for _ in range(2)]
    assert curves[0] == curves[1]
    assert (vectors.matrix(["skull"]) == before).all()
