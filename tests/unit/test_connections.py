import socket

from playhead_server.web.connections import notice_vanished_peers


def test_connections_to_the_port_are_probed_and_others_are_left_alone():
    with socket.create_server(("127.0.0.1", 0)) as ours, socket.create_server(("127.0.0.1", 0)) as other:
        notice_vanished_peers(ours.getsockname()[1])

        probed = []
        for listener in (ours, other):
            with socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
                probed.append(bool(accepted.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)))
    assert probed == [True, False]
